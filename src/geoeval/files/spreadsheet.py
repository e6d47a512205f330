"""Keeping text as text in a spreadsheet."""

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_text(cell: str) -> str:
    """With an apostrophe in front if a spreadsheet could take it for a formula."""
    risky = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if risky else cell


def from_text(cell: str) -> str:
    """Without the apostrophe that `as_text` added."""
    return cell[1:] if as_text(cell[1:]) == cell else cell
