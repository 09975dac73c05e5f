"""The rules for slips with NumPy's arrays."""

import ast
from collections.abc import Iterator

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.dataflow import variable_of
from rulejudge.diagnosis.rules.patterns import (
    Holes,
    keyword_of,
    pattern,
    renamed,
    with_keyword,
    within,
    without_keyword,
)
from rulejudge.diagnosis.rules.sites import Change, Rule, Site, called, name_of

OTHER_AXES = {"0": ["1"], "1": ["0", "-1"], "-1": ["0", "1"], "2": ["0", "1"]}
REDUCTIONS = (
    "sum",
    "mean",
    "max",
    "min",
    "var",
    "std",
    "prod",
    "argmax",
    "argmin",
    "norm",
    "cumsum",
    "median",
)
CONSTRUCTORS = ("zeros", "ones", "empty", "full", "zeros_like", "ones_like", "empty_like", "full_like")


def _other_axes(site: Site) -> Iterator[Change]:
    if axis := keyword_of(site, "axis"):
        for other in [*OTHER_AXES.get(axis, ["0", "-1"]), None]:
            yield Change(with_keyword(site, "axis", other), f"{axis} {other}")
        # The one value for the whole array keeps the shape that the rest of the teacher's code expects.
        overall = with_keyword(site, "axis", None).text
        yield Change(site.renamed(f"(0 * {site.text_of(site.node)} + {overall})"), f"{axis} overall")
    # `x.sum(0)` and `np.sum(x, 0)` give the axis last.
    match site.holder:
        case ast.Call(ast.Attribute(_, name), [*_, last]) if name in REDUCTIONS and last is site.node:
            if (axis := ast.unparse(last)) in OTHER_AXES:
                for other in [*OTHER_AXES[axis], None]:
                    yield Change(site.renamed(str(other)), f"{axis} {other}")


def _other_ddof(site: Site) -> Iterator[Change]:
    if called(site.node) in ("var", "std", "cov"):
        is_unbiased = (keyword_of(site, "ddof") or str(int(called(site.node) == "cov"))) == "1"
        yield Change(with_keyword(site, "ddof", str(int(not is_unbiased))), "ddof")


def _integer_arrays(site: Site) -> Iterator[Change]:
    if called(site.node) in CONSTRUCTORS:
        yield Change(with_keyword(site, "dtype", "int"), "dtype")


def _integer_lists(site: Site) -> Iterator[Change]:
    """Cut each value that is put in a list to an integer. The places of one list make a habit."""
    match site.node:
        case ast.Assign([ast.Name(name)], ast.BinOp(ast.List([item]))) if not site.is_count(item):
            yield Change(_cut(site, item), name)
        case ast.ListComp(ast.BinOp() as item) if not site.is_count(item):
            yield Change(_cut(site, item))
        case ast.Assign([ast.Subscript() as target], ast.BinOp() as value):
            yield Change(_cut(site, value), variable_of(target))
        case ast.AugAssign(ast.Subscript() as target, operator, value) if not site.is_count(value):
            cut = ast.Call(ast.Name("int"), [ast.BinOp(target, operator, value)], [])
            yield Change(site.edit(ast.Assign([target], cut)), variable_of(target))


def _cut(site: Site, value: ast.expr) -> Edit:
    """The edit that cuts a value to an integer."""
    return Edit(*site.source.span(value), f"int({site.text_of(value)})")


def _averaged_terms(site: Site) -> Iterator[Change]:
    """Divide each term that a loop adds by a size."""
    if (
        isinstance(site.holder, ast.AugAssign)
        and site.node is site.holder.value
        and not site.is_count(site.node)
    ):
        for size in site.sizes:
            yield Change(site.renamed(f"({site.text_of(site.node)}) / {size}"), size)


def _is_factor_of_matrices(site: Site) -> bool:
    holder = site.holder
    is_factor = isinstance(holder, ast.BinOp) and isinstance(holder.op, ast.MatMult)
    is_argument = called(holder) in ("dot", "matmul", "solve") and site.node in getattr(holder, "args", ())
    return (is_factor or is_argument) and getattr(site.node, "attr", "") != "T"


def _may_be_arrays(site: Site, holes: Holes) -> bool:
    numbers = (site.is_count(each) or name_of(each) in site.inputs.reals for each in holes.values())
    return "numpy" in site.modules and not any(numbers)


def _weighs_by_counts(site: Site, holes: Holes) -> bool:
    return all(site.is_count(holes[name]) and not isinstance(holes[name], ast.Constant) for name in "AB")


REPEATED_INDEX = Rule(
    "adds only once where an index is repeated, as a[index] += b does",
    "Use np.add.at or np.bincount: with a repeated index, += keeps only the last term.",
    pattern("M.add.at(A, I, B)", "A[I] += B", "for _index, _terms in zip(I, B): A[_index] += _terms"),
    pattern("M.subtract.at(A, I, B)", "A[I] -= B"),
    pattern("bincount(A, minlength=N)", "np.minimum(bincount(A, minlength=N), 1)"),
    name="repeated-index",
)
LOST_KEEPDIMS = Rule(
    "loses an axis in a sum or a maximum, so that the result is broadcast along the wrong one",
    "Keep the axis, with keepdims=True or [:, None], and try an array that is not square.",
    without_keyword("keepdims"),
    *(
        pattern(column, "A")
        for column in ("A[:, None]", "A[:, M.newaxis]", "A.reshape(-1, 1)", "A[..., None]")
    ),
    name="lost-keepdims",
)
WRONG_AXIS = Rule(
    "works along the wrong axis, or over the whole array",
    "For each sum, mean or maximum, check whether it is taken in each row, in each column or over all.",
    _other_axes,
    pattern("A[:, None]", "A[None, :]"),
    pattern("A[None, :]", "A[:, None]"),
    pattern("A / B[:, None]", "A / A.sum(axis=0)"),
    name="wrong-axis",
)
DEGREES_OF_FREEDOM = Rule(
    "divides by a count that is off by one, such as n for n - 1",
    "Check each divisor against the statement. Without ddof, NumPy's var and std take n, and cov n - 1.",
    _other_ddof,
    *(
        pattern(mean, f"{mean} * len(A) / (len(A) - 1)")
        for mean in ("A.mean()", "mean(A)", "A.mean(axis=0)", "mean(A, axis=0)")
    ),
    pattern("A / (B - 1)", "A / B"),
    pattern("A / (B + 1)", "A / B"),
    pattern("A / B", "A / (B - 1)", "A / (B + 1)", where=lambda site, holes: site.is_count(holes["B"])),
    name="degrees-of-freedom",
)
TRANSPOSE = Rule(
    "takes a matrix for its transpose, or multiplies matrices in the wrong order",
    "Write down the shape of each factor, and try matrices that are neither square nor symmetric.",
    pattern("A.T", "A"),
    pattern("A.transpose()", "A"),
    pattern("A @ B", "B @ A", "(A @ B).T"),
    pattern("A @ B @ C.T", "A.T @ B @ C"),
    pattern("A.T @ B @ C", "A @ B @ C.T"),
    pattern("A[:, :K]", "A[:K].T"),
    pattern("A[:, I]", "A[I]"),
    pattern("outer(A, B)", "outer(B, A)"),
    pattern("dot(A, B)", "dot(B, A)"),
    within(_is_factor_of_matrices, "A.T"),
    name="transpose",
)
ELEMENTWISE_PRODUCT = Rule(
    "mixes up the product of matrices and the product element by element",
    "In NumPy, * multiplies element by element, and @ multiplies matrices.",
    *(
        pattern(product, "A * B")
        for product in ("A @ B", "dot(A, B)", "matmul(A, B)", "A.dot(B)", "outer(A, B)")
    ),
    pattern("outer(A, B)", "A @ B"),
    pattern("A * B", "A @ B", where=_may_be_arrays),
    pattern("A ** 2", "A @ A", where=_may_be_arrays),
    name="elementwise-product",
)
NUMBER_FOR_IDENTITY = Rule(
    "takes a number for a multiple of the identity matrix",
    "A number that is added to a matrix is added to every element. Use np.eye for the diagonal alone.",
    pattern("eye(A)", "1"),
    pattern("identity(A)", "1"),
    name="number-for-identity",
)
SUM_FOR_MEAN = Rule(
    "takes a sum where a mean is due",
    "Where the statement averages, divide by the number of terms.",
    renamed(("mean", "sum")),
    pattern(
        "A / B",
        "A",
        where=lambda site, holes: site.is_count(holes["B"]) and not isinstance(holes["B"], ast.Constant),
    ),
    name="sum-for-mean",
)
MEAN_FOR_SUM = Rule(
    "takes a mean where a sum is due",
    "Divide by the number of terms only where the statement does, and only once.",
    lambda site: (
        renamed(("sum", "mean"))(site) if isinstance(getattr(site.node, "func", None), ast.Attribute) else ()
    ),
    pattern(
        "sum(A)",
        "(lambda terms: sum(terms) / len(terms))(list(A))",
        where=lambda site, holes: isinstance(holes["sum"], ast.Name),
    ),
    pattern("A @ B", "A @ B / len(B)"),
    _averaged_terms,
    pattern("A / B", "A / B / B", where=lambda site, holes: site.is_count(holes["B"])),
    name="mean-for-sum",
)
UNWEIGHTED = Rule(
    "gives equal weights to things that the statement weighs by their sizes",
    "Check each average: are its terms weighed, and by what?",
    pattern("A / B * C", "C", "C / 2", where=_weighs_by_counts),
    pattern("C * A / B", "C", "C / 2", where=_weighs_by_counts),
    *(
        pattern(weighted, "(lambda terms: sum(terms) / len(terms))([C for I in R])")
        for weighted in ("sum(A / B * C for I in R)", "sum(A * C for I in R) / B")
    ),
    without_keyword("weights"),
    name="unweighted",
)
INTEGER_TYPE = Rule(
    "cuts reals to integers, as an array of integers or an integer division does",
    "Keep reals in floating point. An array that is made from integers cuts whatever is put in it.",
    _integer_arrays,
    without_keyword("dtype"),
    pattern("A.astype(float)", "A"),
    pattern("A / B", "A // B", "int(A / B)"),
    pattern("abs(A)", "abs(int(A))"),  # That is what C's `abs` does to a real.
    _integer_lists,
    name="integer-type",
)
