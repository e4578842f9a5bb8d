"""Growing one classification tree on a bootstrap sample.

Each threshold of an item with few levels is a 0/1 column, and a node keeps the sums of all those columns.
Summing whole rows suits vector instructions, and only the smaller child is summed: the larger is what is
left of its parent. Other items are counted from the node's rows when they are drawn.
"""

import numpy as np

from tcm_diag.arrays import Ints
from tcm_diag.kernels.bits import lowest_bit, random_below
from tcm_diag.kernels.jit import inlined
from tcm_diag.kernels.trees.layout import TreeData, Workspace
from tcm_diag.kernels.trees.row_sums import LANES, add_times, load, spread, store
from tcm_diag.kernels.trees.sparse import RUN

_LOW_BITS = 2**20 - 1

# The columns of a tree's node table. Children are adjacent: CHILD is the left one, and 0 for a leaf.
# RULE is the highest code that goes left or, for categories, a bit for each code that goes right.
ITEM, RULE, CHILD, PARENT, START, STOP, PATIENTS, CASES = range(8)


@inlined
def grow(table: TreeData, y: Ints, tries: int, persist: bool, seed: int, work: Workspace, again: bool) -> int:
    """Fill `work.nodes` and return how many there are.

    A node tries `tries` items. If all are constant in it, it is a leaf, unless it is to `persist`. To
    grow `again` is to keep the last tree's bootstrap sample, which had the same seed, for another label.
    """
    nodes, stack, items = work.nodes, work.stack, work.items
    _open_root(table, y, seed, work, again)
    for item in range(len(items)):
        items[item] = item
    draw, n_nodes = len(y), 1
    stack[0], top = 0, _is_mixed(nodes, 0) - 1
    while top >= 0:
        node, tried, best = stack[top], 0, (0, 0, 0, 0, 0)
        while not best[0] and (not tried or (persist and tried < len(items))):
            first, tried = tried, max(tried + 1, tries)
            for place in range(first, tried):
                pick = np.uint64(place + random_below(seed, draw + place, len(items) - place))
                items[pick], items[np.uint64(place)] = items[np.uint64(place)], items[pick]
            best = _best_split(table, y, work, node, top, first, tried)
        draw += tried
        purity, item, rule, right, right_cases = best
        if not purity:
            top -= 1
            continue

        nodes[node, ITEM], nodes[node, RULE], nodes[node, CHILD] = item, rule, n_nodes
        start, middle, stop = nodes[node, START], _partition(table, work, node), nodes[node, STOP]
        left, left_cases = nodes[node, PATIENTS] - right, nodes[node, CASES] - right_cases
        _open_node(nodes, n_nodes, node, start, middle, left, left_cases)
        _open_node(nodes, n_nodes + 1, node, middle, stop, right, right_cases)
        right_is_smaller = stop - middle < middle - start
        top = _stack_children(table, y, work, top, n_nodes + right_is_smaller, n_nodes + 1 - right_is_smaller)
        n_nodes += 2
    return n_nodes


@inlined
def _stack_children(table: TreeData, y: Ints, work: Workspace, top: int, smaller: int, larger: int) -> int:
    """Put those that need splitting in their parent's place on the stack, with their sums."""
    sums, start, stop = work.sums, work.nodes[smaller, START], work.nodes[smaller, STOP]
    if not _is_mixed(work.nodes, smaller):
        if not _is_mixed(work.nodes, larger):
            return top - 1
        work.stack[top] = larger
        _sum_rows(table, y, work, work.rows, start, stop, top, -1)
        return top
    work.stack[top] = larger
    place = top + _is_mixed(work.nodes, larger)
    work.stack[place] = smaller
    _sum_rows(table, y, work, work.rows, start, stop, place, 1)
    for column in range(sums.shape[1] if place > top else 0):
        sums[2 * top, column] -= sums[2 * place, column]
        sums[2 * top + 1, column] -= sums[2 * place + 1, column]
    return place


@inlined
def _best_split(
    table: TreeData, y: Ints, work: Workspace, node: int, top: int, first: int, last: int
) -> tuple:
    """(purity, item, rule, patients sent right, cases sent right) among the items drawn first to last.

    Purity is 0 if all are constant. Of equals, the first drawn wins.
    """
    patients, cases = work.nodes[node, PATIENTS], work.nodes[node, CASES]
    others, with_label = np.uint64(2 * top), np.uint64(2 * top + 1)
    counted, best = (0, 0, 0, 0, 0), 0
    for place in range(np.uint64(first), np.uint64(last)):
        item = work.items[place]
        column, stop = table.first_threshold[item], table.first_threshold[item + np.uint64(1)]
        if column == stop and table.levels[item] > 1:
            purity, rule, right, right_cases = _best_counted_split(table, y, work, node, item)
            if purity and purity - 8 * np.int64(place) > counted[0]:
                counted = purity - 8 * np.int64(place), np.int64(item), rule, right, right_cases
        # Which split it is rides in the purity's low bits, so that keeping the best takes no branch.
        which = 8 * np.int64(place)
        while column < stop:
            right_cases = np.int64(work.sums[with_label, column])
            best = max(
                best, _purity(patients, cases, right_cases + work.sums[others, column], right_cases) - which
            )
            column, which = column + np.uint64(1), which + 1
    if best <= counted[0]:
        return counted
    which = -best & _LOW_BITS
    item, rule = np.int64(work.items[which >> 3]), which & 7
    column = np.int64(table.first_threshold[item]) + rule
    right_cases = np.int64(work.sums[with_label, column])
    return best, item, rule, right_cases + work.sums[others, column], right_cases


@inlined
def goes_right(code: int, rule: int, nominal: bool) -> int:
    return (rule >> code) & 1 if nominal else code > rule


@inlined
def _purity(patients: int, cases: int, right: int, right_cases: int) -> int:
    """Rises as the children's Gini impurity falls, and is 0 when a child is empty.

    It is the leading bits of a float, since whole numbers compare in the same order.
    """
    left, left_cases = float(patients - right), float(cases - right_cases)
    purity = (left_cases * left_cases * right + float(right_cases) * right_cases * left) / max(
        left * right, 1
    )
    return np.float64(purity).view(np.int64) & ~_LOW_BITS


@inlined
def _is_mixed(nodes: Ints, node: int) -> bool:
    return (nodes[node, CASES] > 0) & (nodes[node, CASES] < nodes[node, PATIENTS])


@inlined
def _open_node(nodes: Ints, node: int, parent: int, start: int, stop: int, patients: int, cases: int) -> None:
    nodes[node, CHILD], nodes[node, PARENT] = 0, parent
    nodes[node, START], nodes[node, STOP] = start, stop
    nodes[node, PATIENTS], nodes[node, CASES] = patients, cases


@inlined
def _open_root(table: TreeData, y: Ints, seed: int, work: Workspace, again: bool) -> None:
    """For a sample that is kept, only the cases' rows are summed: the others are the rest of its totals."""
    if not again:
        _draw_bootstrap(table, seed, work)
    distinct, summed, cases = work.nodes[0, STOP], np.uint64(0), 0
    for position in range(np.uint64(distinct)):
        work.spare_rows[summed] = row = work.rows[position]
        summed, cases = summed + np.uint64(y[row] | (not again)), cases + y[row] * work.draws[row]
    _open_node(work.nodes, 0, -1, 0, distinct, work.nodes[0, PATIENTS], cases)
    _sum_rows(table, y, work, work.spare_rows, 0, np.int64(summed), 0, 1)
    for column in range(len(work.totals) if again else 0):
        work.sums[0, column] = work.totals[column] - work.sums[1, column]
    for column in range(0 if again else len(work.totals)):
        work.totals[column] = work.sums[0, column] + work.sums[1, column]


@inlined
def _draw_bootstrap(table: TreeData, seed: int, work: Workspace) -> None:
    n_units = len(work.unit_draws)
    for unit in range(n_units):
        work.unit_draws[unit] = 0
    for draw in range(n_units):
        work.unit_draws[np.uint64(random_below(seed, draw, n_units))] += 1
    distinct = patients = 0
    for row in range(len(work.draws)):
        work.draws[row] = times = work.unit_draws[table.units[row]]
        work.rows[np.uint64(distinct)], work.positions[row] = row, distinct if times else len(work.draws)
        distinct, patients = distinct + (times > 0), patients + times
    work.nodes[0, STOP], work.nodes[0, PATIENTS] = distinct, patients


@inlined
def _sum_rows(
    table: TreeData, y: Ints, work: Workspace, rows: Ints, start: int, stop: int, place: int, sign: int
) -> None:
    """Make the sums at a place on the stack those of some rows or, with sign -1, take them away."""
    sums, exceeds, listed = work.sums, table.exceeds, table.exceeded
    if sums.itemsize == 2 and not len(listed.first):  # the usual table, of under 32,768 patients
        width = sums.shape[1] // LANES
        for part in range(width):
            at = 2 * place * width + part
            others, cases = (spread(0), spread(0)) if sign > 0 else (load(sums, at), load(sums, at + width))
            for position in range(np.uint64(start), np.uint64(stop)):
                row = rows[position]
                times, is_case = sign * work.draws[row], np.int64(y[row])
                others = add_times(others, exceeds, row * width + part, spread(times & (is_case - 1)))
                cases = add_times(cases, exceeds, row * width + part, spread(times & -is_case))
            store(sums, at, others)
            store(sums, at + width, cases)
        return
    for column in range(sums.shape[1] if sign > 0 else 0):
        sums[2 * place, column] = sums[2 * place + 1, column] = 0
    for position in range(np.uint64(start), np.uint64(stop)):
        row = rows[position]
        side, times = np.uint64(2 * place + y[row]), sign * work.draws[row]
        if len(listed.first):
            for entry in range(listed.first[row], listed.first[row + np.uint64(1)], np.uint64(RUN)):
                for lane in range(np.uint64(RUN)):
                    sums[side, listed.columns[entry + lane]] += times
        else:
            for column in range(sums.shape[1]):
                sums[side, column] += times * exceeds[row, column]


@inlined
def _partition(table: TreeData, work: Workspace, node: int) -> int:
    """Put the node's left rows before its right ones, without branching, and say where they meet."""
    rows, spare = work.rows, work.spare_rows
    item, rule = work.nodes[node, ITEM], work.nodes[node, RULE]
    start, stop = np.uint64(work.nodes[node, START]), np.uint64(work.nodes[node, STOP])
    nominal = table.nominal[item]
    held = table.holders.first
    if len(held) and not nominal and np.uint64(3) * (held[item + 1] - held[item]) < stop - start:
        return _peel(table, work, item, rule, start, stop)
    n_right = np.uint64(0)
    for position in range(start, stop):
        row = rows[position]
        rows[position - n_right] = spare[n_right] = row
        n_right += np.uint64(goes_right(table.codes[item, row], rule, nominal))
    for position in range(n_right):
        rows[stop - n_right + position] = spare[position]
    for position in range(start, stop if len(held) else start):
        work.positions[rows[position]] = position
    return np.int64(stop - n_right)


@inlined
def _peel(table: TreeData, work: Workspace, item: int, rule: int, start: int, stop: int) -> int:
    """The same for a rare answer: only its few holders move, to the node's end."""
    rows, positions, size = work.rows, work.positions, stop - start
    n_right = np.uint64(0)
    for entry in range(table.holders.first[item], table.holders.first[item + 1]):
        work.spare_rows[n_right] = row = table.holders.columns[entry]
        n_right += np.uint64((np.uint64(positions[row]) - start < size) & (table.codes[item, row] > rule))
    for place in range(n_right):
        stop -= np.uint64(1)
        row, last = work.spare_rows[place], rows[stop]
        rows[positions[row]], positions[last] = last, positions[row]
        rows[stop], positions[row] = row, stop
    return np.int64(stop)


@inlined
def _best_counted_split(table: TreeData, y: Ints, work: Workspace, node: int, item: int) -> tuple:
    """(purity, rule, patients sent right, cases sent right), from a count of the node's rows by level."""
    histogram, present = work.histogram, work.present
    n_present = _count_levels(table, y, work, node, item)
    nominal = table.nominal[item]
    if nominal:  # with two classes, the best set of categories is a cut in their order by case rate
        _sort_by_case_rate(present, n_present, histogram)
    patients, cases = work.nodes[node, PATIENTS], work.nodes[node, CASES]
    best = rule = right = right_cases = 0
    above = above_cases = categories = 0
    for place in range(n_present - 1, 0, -1):
        level = present[place]
        above += histogram[level, 0] + histogram[level, 1]
        above_cases += histogram[level, 1]
        histogram[level, 0] = histogram[level, 1] = 0
        categories |= 1 << (level & 63)
        purity = _purity(patients, cases, above, above_cases)
        if purity > best:
            best, right, right_cases = purity, above, above_cases
            rule = categories if nominal else (np.int64(level) + present[place - 1] - 1) >> 1
    histogram[present[0], 0] = histogram[present[0], 1] = 0
    return best, rule, right, right_cases


@inlined
def _count_levels(table: TreeData, y: Ints, work: Workspace, node: int, item: int) -> int:
    for position in range(np.uint64(work.nodes[node, START]), np.uint64(work.nodes[node, STOP])):
        row = work.rows[position]
        level = table.codes[item, row]
        work.histogram[level, y[row]] += work.draws[row]
        work.seen[level >> 6] |= 1 << (level & 63)
    n_present = 0
    for word in range(4):
        seen, work.seen[word] = work.seen[word], 0
        while seen:
            work.present[n_present] = 64 * word + lowest_bit(seen)
            n_present += 1
            seen &= seen - 1
    return n_present


@inlined
def _sort_by_case_rate(levels: Ints, count: int, histogram: Ints) -> None:
    for last in range(1, count):
        for place in range(last, 0, -1):
            a, b = levels[place - 1], levels[place]
            if histogram[a, 1] * histogram[b, 0] <= histogram[b, 1] * histogram[a, 0]:
                break
            levels[place - 1], levels[place] = b, a
