"""XMLBIF, as JavaBayes, Weka, aGrUM and pgmpy write it."""

from functools import partial

from ci_logic.graphs.formats.xml_tree import Element
from ci_logic.semantics.formats.bif import position_in
from ci_logic.semantics.formats.draft import Cells, NetworkDraft, number_texts


def parse_xmlbif(root: Element, source: str) -> NetworkDraft:
    draft = NetworkDraft(source)
    networks = root.all("network")
    if len(networks) != 1:
        raise draft.error(root.line, f"expected one <NETWORK>, but the file has {len(networks)}")
    for variable in networks[0].all("variable"):
        name = _only_text(draft, variable, "name")
        for kind in map(str.lower, [variable.attributes.get("type", ""), *variable.texts("type")]):
            if kind in ("decision", "utility"):
                raise draft.influence_diagram(name, kind, variable.line)
            if kind == "continuous":
                draft.unsupported(name, kind, variable.line)
        draft.variable(name, variable.texts("outcome", "value"), variable.line)
        draft.positions[name] = position_in(" ".join(variable.texts("property")))
    for table in networks[0].all("definition", "probability"):
        # Before version 0.3 the element was called PROBABILITY and kept the order of BIF.
        child_slowest = table.tag == "probability" and root.attributes.get("version") != "0.3"
        cells = partial(_cells, draft, table, child_slowest)
        draft.table(_only_text(draft, table, "for"), table.texts("given"), table.line, cells)
    return draft


def _cells(draft: NetworkDraft, table: Element, child_slowest: bool) -> Cells:
    return Cells(number_texts(_only_text(draft, table, "table")), child_slowest)


def _only_text(draft: NetworkDraft, element: Element, tag: str) -> str:
    texts = element.texts(tag)
    if len(texts) != 1:
        cause = f"this <{element.tag.upper()}> has {len(texts)} <{tag.upper()}> elements; expected one"
        raise draft.error(element.line, cause)
    return texts[0]
