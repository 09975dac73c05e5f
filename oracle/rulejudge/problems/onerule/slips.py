"""Mistakes of programming, made by those who have the formulas right."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulejudge.arithmetic.floats import Floats, total
from rulejudge.define import Integers
from rulejudge.diagnosis.mistakes import Families, first_of_each
from rulejudge.problems.onerule.formats import Dataset
from rulejudge.problems.onerule.plain import Round, Solver, Turn, sigmoid

RIGHT = Solver()


def _newton(now: Round, feature: int) -> Floats:
    return now.by_value(feature, now.residuals) / now.by_value(feature, now.weights)


def _errors_with_stale(now: Round) -> Floats:
    """The errors, where a used feature keeps the one with which it won."""
    errors = now.errors.copy()
    for turn in now.earlier:
        errors[turn.feature] = turn.errors[turn.feature]
    return errors


def _errors_below_record(now: Round) -> Floats:
    record = now.earlier[-1].errors.min() if now.earlier else np.inf
    return np.where(now.errors < record, now.errors, np.inf)


def _errors_added_up(now: Round) -> Floats:
    if not now.earlier:
        return now.errors
    last = now.earlier[-1]
    return np.asarray(now.errors + np.delete(last.errors, last.now.candidates.index(last.feature)))


def _errors_with_old_sums(now: Round) -> Floats:
    """The errors, where the sums and the counts of a feature's groups both run on from round to round."""
    residuals = reduce(np.add, (turn.now.residuals for turn in now.earlier), now.residuals)
    return now.loss(now.totals(residuals) / now.sizes / (len(now.earlier) + 1))


def _errors_running_on(now: Round) -> Floats:
    return np.array(list(accumulate(now.errors, lambda old, new: new + old / now.data.m)))


def _leaves_of_all_rows(now: Round, feature: int) -> Floats:
    return np.full(now.data.value_counts[feature], total(now.residuals) / total(now.weights))


def _leaves_with_old_sums(numerators: bool, denominators: bool) -> Solver:
    def running(now: Round, feature: int, terms: Callable[[Round], Floats], runs_on: bool) -> Floats:
        sums = now.by_value(feature, terms(now))
        for turn in now.earlier if runs_on else ():
            old = turn.now.by_value(turn.feature, terms(turn.now))[: len(sums)]
            sums[: len(old)] += old
        return sums

    return Solver(
        rule=lambda now, j: (
            running(now, j, lambda each: each.residuals, numerators)
            / running(now, j, lambda each: each.weights, denominators)
        )
    )


def _first(now: Round) -> Round:
    return now.earlier[0].now if now.earlier else now


def _labels_overwritten(now: Round) -> Round:
    labels = now.earlier[-1].now.residuals if now.earlier else now.data.y
    return replace(now, residuals=labels - sigmoid(now.scores))


def _last_leaves_everywhere(rows: list[list[Any]]) -> list[list[Any]]:
    """The output, where every rule refers to one buffer of leaves, which is printed at the end."""
    buffer = {value: leaf for row in rows[1:] for value, leaf in enumerate(row[1:])}
    return [rows[0], *([row[0], *(buffer[value] for value in range(len(row) - 1))] for row in rows[1:])]


def _leaders(errors: Floats, skips: bool = False) -> list[int]:
    """The places that are best so far, in one pass. A removal from a list skips the item after it."""
    places = [0]
    for place in range(1, len(errors)):
        if errors[place] < errors[places[-1]] and not (skips and place == places[-1] + 1):
            places.append(place)
    return places


def _leading_features(turn: Turn, skips: bool = False) -> list[int]:
    return [turn.now.candidates[place] for place in _leaders(turn.errors, skips)]


def _without_next_after_used(data: Dataset, used: list[int]) -> list[int]:
    unused = RIGHT.candidates(data, used)
    skipped = next((j for j in unused if used and j > used[-1]), None)
    return [j for j in unused if j != skipped]


def _steps_of(features: Callable[[Turn], list[int]]) -> Solver:
    def steps(turn: Turn) -> Floats:
        each = [_newton(turn.now, j)[turn.now.data.columns[j]] for j in features(turn)]
        return np.asarray(reduce(np.add, each))

    return Solver(steps=steps)


def _steps_from_unfinished_sums(turn: Turn) -> Floats:
    column, steps = turn.now.data.columns[turn.feature], np.empty(turn.now.data.m)
    for rows in (column == value for value in range(len(turn.leaves))):
        steps[rows] = turn.now.residuals[rows].cumsum() / turn.now.weights[rows].cumsum()
    return steps


def _last_group(now: Round) -> Floats:
    return np.asarray(now.group_errors[range(len(now.candidates)), now.value_counts - 1])


def _divided_after_each_group(now: Round) -> Floats:
    errors = np.zeros(len(now.candidates))
    for group_errors, sizes in zip(now.group_errors.T, now.sizes.T, strict=True):
        errors = np.where(sizes > 0, (errors + group_errors) / now.data.m, errors)
    return errors


def _by_means(means: Callable[[Round], Floats]) -> Solver:
    return Solver(errors=lambda now: now.loss(means(now)))


def _pooled(table: NDArray[Any]) -> Floats:
    """The table, with every line replaced by the sum of them all."""
    return np.asarray(table.cumsum(axis=0)[-1:].repeat(len(table), axis=0))


def _leaves_running_on(numerators: bool, denominators: bool) -> Solver:
    def leaf(sums: Floats, weights: Floats, sizes: Integers) -> Floats:
        return (sums.cumsum() if numerators else sums) / (weights.cumsum() if denominators else weights)

    return Solver(leaf=leaf)


def _stale_leaves_shown(rows: list[list[Any]]) -> list[list[Any]]:
    """The output, where one table of leaves serves every round, and all of it is printed."""
    return [rows[0], *accumulate(rows[1:], lambda old, new: [*new, *old[len(new) :]])]


def _errors_over_sets(now: Round) -> Floats:
    def error(column: Integers) -> float:
        # Residuals that are equal in theory may differ in their last bits.
        kept = first_of_each(np.column_stack([column, now.residuals.round(12)]))
        values, residuals = column[kept], now.residuals[kept]
        distances = residuals - (np.bincount(values, residuals) / np.bincount(values))[values]
        return float(total(distances * distances))

    return np.array([error(now.data.columns[j]) for j in now.candidates])


def _of_last_rows(groups: Integers, terms: Floats, count: int) -> Floats:
    lasts = np.zeros(count, dtype=np.int64)
    np.maximum.at(lasts, groups, np.arange(len(groups)))
    return terms[lasts]


def _steps_by_last_candidate(turn: Turn) -> Floats:
    return np.asarray(turn.leaves.take(turn.now.data.columns[turn.now.candidates[-1]], mode="clip"))


def _steps_only_where(is_updated: Callable[[Integers], Any]) -> Solver:
    """A solver that updates only the rows that meet a condition on the winning feature's column."""
    return Solver(steps=lambda turn: turn.steps * is_updated(turn.now.data.columns[turn.feature]))


# fmt: off
FAMILIES: Families[Dataset] = {
    "Start each round afresh: only the scores and the set of used features carry over.": [
        ("best-error-kept", "keeps a best error from an earlier round, so that its feature wins again",
         Solver(candidates=lambda data, used: list(range(data.n)), errors=_errors_with_stale)),
        ("best-error-not-reset", "finds no feature unless it beats the best error of the round before",
         Solver(errors=_errors_below_record, choose=lambda e: e.argmin() if e.min() < np.inf else None)),
        ("errors-not-reset", "adds each round's errors to those of the earlier rounds",
         Solver(errors=_errors_added_up)),
        ("means-not-reset", "takes the groups' means over all the rounds so far",
         Solver(errors=_errors_with_old_sums)),
        ("leaf-sums-not-reset", "does not clear the leaves' numerators and denominators between rounds",
         _leaves_with_old_sums(numerators=True, denominators=True)),
        ("numerators-not-reset", "does not clear the leaves' numerators between rounds",
         _leaves_with_old_sums(numerators=True, denominators=False)),
        ("denominators-not-reset", "does not clear the leaves' denominators between rounds",
         _leaves_with_old_sums(numerators=False, denominators=True)),
        ("rules-added-again", "adds all its earlier rules to the scores again in each round",
         Solver(steps=lambda turn: reduce(np.add, (old.steps for old in turn.now.earlier), turn.steps))),
        ("weights-found-once", "keeps the first round's F(1-F)",
         Solver(adjust=lambda now: replace(now, weights=_first(now).weights))),
        ("residuals-found-once", "keeps the first round's residuals",
         Solver(adjust=lambda now: replace(now, residuals=_first(now).residuals))),
        ("old-leaves-printed",
         "does not clear its table of leaves between rounds, and prints the old ones too",
         Solver(write=_stale_leaves_shown)),
    ],
    "Clear the error, and the groups' sums and counts, before each feature.": [
        ("error-runs-on", "starts a feature's sum of squares from the error of the feature before",
         Solver(errors=_errors_running_on)),
        ("groups-not-reset", "does not clear the groups' sums and counts between features",
         _by_means(lambda now: now.sums.cumsum(axis=0) / now.sizes.cumsum(axis=0))),
        ("sums-not-reset", "does not clear the groups' sums between features",
         _by_means(lambda now: now.sums.cumsum(axis=0) / now.sizes)),
        ("counts-not-reset", "does not clear the groups' counts between features",
         _by_means(lambda now: now.sums / now.sizes.cumsum(axis=0))),
    ],
    "Give each list its own storage: neither a = b nor [[]] * s makes a copy.": [
        ("groups-aliased", "has one list for all the groups of a feature",
         Solver(errors=lambda now: now.value_counts * 1.0, rule=_leaves_of_all_rows)),
        ("sums-aliased", "has one list of sums and one of counts for all the features",
         _by_means(lambda now: _pooled(now.sums) / _pooled(now.sizes))),
        ("leaf-sums-aliased", "has one list for the numerators and the denominators",
         Solver(leaf=lambda sums, weights, sizes: np.ones_like(sums))),
        ("scores-aliased", "writes F over the scores", Solver(update=lambda h, steps: sigmoid(h) + steps)),
        ("classes-aliased", "writes the residuals over the classes", Solver(adjust=_labels_overwritten)),
        ("leaves-aliased", "stores one list of leaves in all its rules",
         Solver(write=_last_leaves_everywhere)),
    ],
    "Retire the winner alone, by its own number, once the loop over the features has ended.": [
        ("removes-in-loop", "removes each feature that is best so far from the list that it loops over",
         Solver(choose=lambda errors: _leaders(errors, skips=True)[-1],
                retired=lambda turn: _leading_features(turn, skips=True))),
        ("removes-used-in-loop", "removes a used feature from the list that it loops over, and so skips one",
         Solver(candidates=_without_next_after_used)),
        ("retires-leaders", "marks each feature that is best so far as used",
         Solver(retired=_leading_features)),
        ("retires-round", "marks the round's number as used, instead of the feature's",
         Solver(retired=lambda turn: [len(turn.now.earlier)])),
        ("retires-place", "marks the winner's place among the unused features, instead of its number",
         Solver(retired=lambda turn: [turn.now.candidates.index(turn.feature)])),
        ("breaks-at-used", "ends its search at the first used feature, as with break for continue",
         Solver(candidates=lambda data, used: list(range(min(used, default=data.n))))),
        ("place-as-feature", "takes the winner's place among the unused features for its number",
         Solver(feature_at=lambda _, place: place, retired=lambda turn: [turn.now.candidates[turn.feature]])),
        ("retires-last-weighed", "marks the last feature that it weighed as used, instead of the winner",
         Solver(retired=lambda turn: turn.now.candidates[-1:])),
    ],
    "Feature 0 and value 0 are like any others. Mark what is missing with None or -1, and test for that.": [
        ("zero-as-no-feature",
         "lets feature 0 win only when no other is left, as when 0 stands for no feature",
         Solver(candidates=lambda data, used: [j for j in RIGHT.candidates(data, used) if j]
                or RIGHT.candidates(data, used))),
        ("zero-always-weighed", "starts its search from feature 0, even when that is used",
         Solver(candidates=lambda data, used: RIGHT.candidates(data, [j for j in used if j]))),
        ("value-0-not-weighed", "leaves the rows with the value 0 out of the error",
         Solver(errors=lambda now: now.group_errors[:, 1:].cumsum(axis=1)[:, -1])),
        ("value-0-skipped", "takes the value 0 for a missing one, and gives it the leaf 0",
         Solver(errors=lambda now: now.group_errors[:, 1:].cumsum(axis=1)[:, -1],
                rule=lambda now, j: np.append(0, _newton(now, j)[1:]))),
    ],
    "Keep scores, sums and leaves in floating point. An array made from integers cuts what is put in it.": [
        ("integer-scores", "holds the scores in integers",
         Solver(first_scores=np.trunc, update=lambda h, steps: np.trunc(h + steps))),
        ("integer-start", "cuts h0 to an integer when it fills the scores", Solver(first_scores=np.trunc)),
        ("integer-leaves", "holds the leaves in integers",
         Solver(leaf=lambda sums, weights, sizes: np.trunc(sums / weights))),
        ("integer-steps", "cuts each leaf to an integer when it adds it to the scores",
         Solver(steps=lambda turn: np.trunc(turn.steps))),
        ("means-floored", "finds a group's mean by floor division",
         _by_means(lambda now: now.sums // now.sizes)),
    ],
    "Finish the choice and the leaves first, and only then change the scores, once.": [
        ("adds-every-candidate", "adds the leaves of every feature that it weighs",
         _steps_of(lambda turn: turn.now.candidates)),
        ("adds-every-leader", "adds the leaves of each feature that is best so far",
         _steps_of(_leading_features)),
        ("adds-unfinished-leaves", "changes a row's score while its leaf's sums are unfinished",
         Solver(steps=_steps_from_unfinished_sums)),
    ],
    "Add up a feature's error over all of its groups. Divide and compare after that loop, not in it.": [
        ("first-group-only", "compares a feature's error when it has added only the first group",
         Solver(errors=lambda now: now.group_errors[:, 0])),
        ("last-group-only", "keeps only the last group's error, as with = for +=",
         Solver(errors=_last_group)),
        ("divides-in-loop", "divides the error by m after each group",
         Solver(errors=_divided_after_each_group)),
        ("last-group-left-out", "leaves each feature's last value out of the error",
         Solver(errors=lambda now: now.over_groups(now.group_errors, 1) - _last_group(now))),
    ],
    "Each group has its own sums, which start from 0 and take every one of its rows.": [
        ("residuals-in-a-set", "keeps a group's residuals in a set, so that equal ones count once",
         Solver(errors=_errors_over_sets)),
        ("leaf-sums-run-on", "does not clear a leaf's numerator and denominator between values",
         _leaves_running_on(numerators=True, denominators=True)),
        ("numerator-runs-on", "does not clear a leaf's numerator between values",
         _leaves_running_on(numerators=True, denominators=False)),
        ("denominator-runs-on", "does not clear a leaf's denominator between values",
         _leaves_running_on(numerators=False, denominators=True)),
        ("last-row-as-sums", "keeps only a group's last row in a leaf's sums, as with = for +=",
         Solver(totals=_of_last_rows)),
        ("last-row-as-denominator", "keeps only a group's last row in a leaf's denominator",
         Solver(rule=lambda now, j: (sums := now.by_value(j, now.residuals))
                / _of_last_rows(now.data.columns[j], now.weights, len(sums)))),
    ],
    "Give each row the leaf for its own value of the winning feature.": [
        ("steps-by-stale-feature", "looks up the leaves by the last feature that it weighed",
         Solver(steps=_steps_by_last_candidate)),
        ("step-of-last-row", "adds the last row's leaf to every row, as with a stale loop variable",
         Solver(steps=lambda turn: turn.steps[-1])),
        ("step-of-last-value", "adds the last value's leaf to every row",
         Solver(steps=lambda turn: turn.leaves[-1])),
        ("last-group-updated", "changes the scores of the last value's rows alone",
         _steps_only_where(lambda column: column == column.max())),
        ("last-row-updated", "changes the score of the last row alone",
         _steps_only_where(lambda column: np.arange(len(column)) == len(column) - 1)),
        ("last-row-not-updated", "never changes the score of the last row",
         _steps_only_where(lambda column: np.arange(len(column)) < len(column) - 1)),
        ("first-row-not-updated", "never changes the score of the first row",
         _steps_only_where(lambda column: np.arange(len(column)) > 0)),
    ],
}
# fmt: on
