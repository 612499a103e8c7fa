"""The old dagitty form: a block of nodes, an empty line, and an adjacency list or matrix."""

import re
from urllib.parse import unquote

from ci_logic.graphs.formats import marks
from ci_logic.graphs.formats.draft import GraphDraft, point
from ci_logic.graphs.graph import Graph

_STATUS = re.compile(r"[\dEOAUS,]+")
_MOST_WORDS_IN_A_NAME = 20
_ROLES = {"U": "latent", "S": "selected"}

Lines = list[tuple[int, list[str]]]


def has_two_blocks(text: str) -> bool:
    """Whether the text starts with a line such as `smoking E @0.1,0.4` and has no arrow or brace."""
    words = text.lstrip().partition("\n")[0].split()
    return _node_line(words) is not None and not re.search(r"->|<-|--|[{\[→←↔]", text)


def parse_two_blocks(text: str, source: str) -> Graph:
    draft = GraphDraft(source)
    lines = [(number, words) for number, line in enumerate(text.split("\n"), 1) if (words := line.split())]
    for index, (number, words) in enumerate(lines):
        node = _node_line(words)
        after_gap = index > 0 and number > lines[index - 1][0] + 1
        # A stray empty line among the nodes does not end their block.
        new_node = node and node[2] and draft.nodes.keys().isdisjoint([node[0], unquote(words[0])])
        if after_gap and not new_node:
            _read_edges(draft, lines[index:])
            break
        if node is None and len(words) > 1:
            cause = "expected a name, a status and a position, as in 'smoking E @0.1,0.4', or an empty line"
            raise draft.error(number, cause)
        name, status, place = node or (unquote(words[0]), "", "")
        draft.declare(name, number)
        draft.describe(name, {role: "" for letter, role in _ROLES.items() if letter in status})
        x, _, y = place[1:].partition(",")
        draft.positions[name] = point(x, y)
    return draft.graph()


def _node_line(words: list[str]) -> tuple[str, str, str] | None:
    place = words[-1] if words and words[-1].startswith("@") else ""
    *name, status = (words[:-1] if place else words) or [""]
    return (unquote(" ".join(name)), status, place) if name and _STATUS.fullmatch(status) else None


def _read_edges(draft: GraphDraft, lines: Lines) -> None:
    entries = {word for _, words in lines for word in words}
    if entries <= {"0", "1"} and not entries <= draft.nodes.keys():
        _read_matrix(draft, lines)
        return
    for number, words in lines:
        names = _names(draft, [unquote(word) for word in words if word[0] != "@"], number)
        for child in names[1:]:
            draft.edge(names[0], marks.DIRECTED, child, number)
    draft.merge_opposite_arrows(marks.BIDIRECTED)


def _names(draft: GraphDraft, words: list[str], line: int) -> list[str]:
    """Early versions wrote names with their spaces, so words are joined until they make a declared name."""
    names: list[str] = []
    pending: list[str] = []
    for word in words:
        pending.append(word)
        if (name := " ".join(pending)) in draft.nodes:
            names.append(name)
            pending.clear()
        elif len(pending) >= _MOST_WORDS_IN_A_NAME:
            break
    if pending:
        draft.require(pending[0], line)
    return names


def _read_matrix(draft: GraphDraft, lines: Lines) -> None:
    names = list(draft.nodes)
    entries = [(number, word) for number, words in lines for word in words]
    if len(entries) != len(names) ** 2:
        cause = f"the matrix has {len(entries)} entries; expected {len(names)} rows of {len(names)}"
        raise draft.error(lines[0][0], cause)
    for index, (number, entry) in enumerate(entries):
        if entry == "1":
            draft.edge(names[index // len(names)], marks.DIRECTED, names[index % len(names)], number)
