"""Finds widths at which a line break separates punctuation from its formula, in any engine."""

FORMULA_COURSE = {"notes.md": "# Notes\n\nThe sum is then ($a + b + c + d = e + f$)."}
FIND_WRAPPING_ERRORS = """(() => {
    const formula = document.querySelector("main .katex"), paragraph = formula.closest("p");
    const parts = [...formula.querySelectorAll(".katex-base")];
    const isOnDifferentLine = (part, text, offset) => {
        const range = new Range();
        range.setStart(text, offset);
        range.setEnd(text, offset + 1);
        const characterRect = [...range.getClientRects()].at(-1);
        const partRect = part.getBoundingClientRect();
        const getCenterY = (rect) => (rect.top + rect.bottom) / 2;
        return Math.abs(getCenterY(characterRect) - getCenterY(partRect)) > 12;
    };
    const before = formula.previousSibling, after = formula.nextSibling, errors = [];
    for (let width = 80; width < 420; width += 2) {
        paragraph.style.width = `${width}px`;
        if (isOnDifferentLine(parts[0], before, before.length - 1)) errors.push(`( at ${width}`);
        if (isOnDifferentLine(parts.at(-1), after, 1)) errors.push(`. at ${width}`);
        if (paragraph.scrollWidth > width + 2) errors.push(`overflow at ${width}`);
    }
    return errors;
})()"""
