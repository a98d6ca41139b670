"""Cut a graph into ordered, connected groups of facts that are small enough for the model."""

import networkx

from graphwriter.faithful.facts import Fact

Group = list[Fact]

# A connected graph up to this size is tried whole. Larger ones are cut into groups of the second size.
_LARGEST_WHOLE = 7
_GROUP_SIZE = 3


def plan(facts: list[Fact]) -> list[Group]:
    groups = []
    for component in _components(facts):
        if len(component) <= _LARGEST_WHOLE:
            groups.append(component)
        else:
            groups += [group for star in _stars(component) for group in _chunks(star, _GROUP_SIZE)]
    return groups


def split(group: Group) -> list[Group]:
    """Smaller groups, for a group of several facts whose text failed: without its last subject, or else in two."""
    stars = _stars(group)
    if len(stars) > 1:
        return [*_components([fact for star in stars[:-1] for fact in star]), stars[-1]]
    bundles = _bundles(group)
    if len(bundles) == 1:
        return [[fact] for fact in group]
    # Learned and verbatim wordings fail in different ways, so they part first.
    learned, verbatim = ([fact for fact in group if fact.is_verbatim is kind] for kind in (False, True))
    if learned and verbatim:
        return [learned, verbatim]
    middle = (len(bundles) + 1) // 2
    return [[fact for bundle in half for fact in bundle] for half in (bundles[:middle], bundles[middle:])]


def _components(facts: list[Fact]) -> list[Group]:
    """Facts that share no entity never share a sentence, where they could join into a false one."""
    if len(facts) == 1:
        return [facts]
    joined = networkx.utils.UnionFind()
    for fact in facts:
        joined.union(fact.shown.subject, *(triple.object for triple in fact.triples))
    components: dict[str, Group] = {}
    for fact in facts:
        components.setdefault(joined[fact.shown.subject], []).append(fact)
    return list(components.values())


def _stars(facts: Group) -> list[Group]:
    """Each subject's facts, depth first, so that a subject follows the one that introduced it."""
    stars: dict[str, Group] = {}
    for fact in facts:
        stars.setdefault(fact.shown.subject, []).append(fact)
    if len(stars) == 1:
        return [facts]
    graph = networkx.DiGraph()
    graph.add_nodes_from(stars)
    graph.add_edges_from((s, o) for fact in facts for s, _, o in fact.triples if o in stars and s != o)
    # A small graph reads best from its source. A large one opens with the subject that it was given first.
    sources = [subject for subject in stars if not graph.in_degree(subject)] if len(facts) <= _LARGEST_WHOLE else []
    graph.add_edges_from(((), subject) for subject in [*sources, *stars])
    return [stars[subject] for subject in networkx.dfs_preorder_nodes(graph, ()) if subject != ()]


def _bundles(star: Group) -> list[Group]:
    bundles: dict[str, Group] = {}
    for fact in star:
        bundles.setdefault(fact.shown.predicate, []).append(fact)
    return list(bundles.values())


def _chunks(star: Group, size: int) -> list[Group]:
    """Values of one predicate stay together, and a list stands alone."""
    chunks: list[Group] = []
    has_room = False
    for bundle in _bundles(star):
        if len(bundle[0].triples) > size:
            chunks += [[fact] for fact in bundle]
            has_room = False
        elif has_room and len(chunks[-1]) + len(bundle) <= size:
            chunks[-1] += bundle
        else:
            chunks.append(list(bundle))
            has_room = True
    return chunks
