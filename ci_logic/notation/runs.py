"""Names written without commas, such as `BC` for `B, C`."""

from collections.abc import Collection, Iterable, Iterator

_LONGEST_RUN = 200


def splits(run: str, names: Collection[str]) -> list[list[str]]:
    """Up to two ways to cut `run` into two or more different `names`. A number is never a piece."""
    if len(run) > _LONGEST_RUN:
        return []
    ways: dict[int, list[list[str]]] = {0: [[]]}
    for start in range(len(run)):
        for head in ways.get(start, ()):
            for end in range(start + 1, len(run) + (start > 0)):
                piece = run[start:end]
                if piece in names and not piece.isdigit() and piece not in head:
                    found = ways.setdefault(end, [])
                    if len(found) < 2:
                        found.append([*head, piece])
    return ways.get(len(run), [])


def run_together(candidates: Iterable[str], names: Collection[str]) -> Iterator[str]:
    """The candidates that also read as several of `names` in a row."""
    lengths = sorted(set(map(len, names)))
    for name in candidates:
        for length in lengths:
            if length + lengths[0] > len(name):
                break
            if name[-length:] in names:
                if splits(name, names):
                    yield name
                break
