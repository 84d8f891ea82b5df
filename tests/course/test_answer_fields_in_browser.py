FILL_AND_COUNT_CLIPPED = """inputs => inputs.filter(input => {
    input.value = "undefined";
    return input.scrollWidth > input.clientWidth;
}).length"""
COUNT_OVERFLOWING = "tables => tables.filter(table => table.scrollWidth > table.clientWidth).length"


def test_homework_fields_fit_the_word_undefined_at_phone_width(new_page, host):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(f"{host.url}classification-2/09-homework.html")
    inputs = page.locator(".blank input")
    assert inputs.count() > 0
    assert inputs.evaluate_all(FILL_AND_COUNT_CLIPPED) == 0
    assert page.locator(".question .scroll-container").evaluate_all(COUNT_OVERFLOWING) == 0
