"""The rules of inference. Each says whether its last argument follows from the others in exactly one use."""

from ci_logic.kernel.claims import Claim, Determined, Triple, opposite, options


def symmetry(a: Triple, c: Triple) -> bool:
    """X ⫫ Y | Z  gives  Y ⫫ X | Z."""
    return c == (a.right, a.left, a.given)


def decomposition(a: Triple, c: Triple) -> bool:
    """X ⫫ Y, W | Z  gives  X ⫫ Y | Z."""
    return c.left == a.left and c.right < a.right and c.given == a.given


def weak_union(a: Triple, c: Triple) -> bool:
    """X ⫫ Y, W | Z  gives  X ⫫ Y | Z, W."""
    return c.left == a.left and c.right < a.right and c.given == a.given | (a.right - c.right)


def contraction(a: Triple, b: Triple, c: Triple) -> bool:
    """X ⫫ Y | Z  and  X ⫫ W | Y, Z  give  X ⫫ Y, W | Z."""
    return a.left == b.left and b.given == a.right | a.given and c == (a.left, a.right | b.right, a.given)


def intersection(a: Triple, b: Triple, c: Triple) -> bool:
    """X ⫫ Y | Z, W  and  X ⫫ W | Z, Y  give  X ⫫ Y, W | Z."""
    crossed = a.given == c.given | b.right and b.given == c.given | a.right
    return a.left == b.left == c.left and crossed and c.right == a.right | b.right


def composition(a: Triple, b: Triple, c: Triple) -> bool:
    """X ⫫ Y | Z  and  X ⫫ W | Z  give  X ⫫ Y, W | Z."""
    return a.left == b.left and a.given == b.given and c == (a.left, a.right | b.right, a.given)


def weak_transitivity(a: Triple, b: Triple, c: Claim) -> bool:
    """X ⫫ Y | Z  and  X ⫫ Y | Z, g  give  X ⫫ g | Z  or  g ⫫ Y | Z,  for a single variable g."""
    x, y, z = a
    g = b.given - z
    return len(g) == 1 and b == (x, y, z | g) and set(options(c)) == {(x, g, z), (g, y, z)}


def function(a: Determined, c: Triple) -> bool:
    """S = f(X)  gives  S ⫫ W | X, Z."""
    return c.left == {a.target} and a.arguments <= c.given


def or_introduction(a: Claim, c: Claim) -> bool:
    """P  gives  P or Q.  A contradiction has no options, so it gives anything."""
    return set(options(a)) <= set(options(c))


def elimination(a: Claim, denials: list[Claim], c: Claim) -> bool:
    """P or Q,  with  not P,  gives  Q.  P  with  not P  gives a contradiction."""
    denied = set(map(opposite, denials))
    return bool(denied) and denied <= set(options(a)) and set(options(c)) == set(options(a)) - denied


def contradiction(supposed: Claim, reached: Claim, c: Claim) -> bool:
    """If supposing P leads to Q, then  not P or Q.  Where Q is a contradiction, that is  not P."""
    return {opposite(supposed), *options(reached)} <= set(options(c))


def cases(a: Claim, supposed: list[Claim], reached: list[Claim], c: Claim) -> bool:
    """P or Q,  where supposing P leads to R and supposing Q leads to R,  gives  R."""
    return set(options(a)) == set(supposed) and all(or_introduction(end, c) for end in reached)
