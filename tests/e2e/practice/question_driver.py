"""Drives a question's form with Playwright."""

from playwright.sync_api import expect


class QuestionDriver:
    def __init__(self, page, title):
        self.form = page.get_by_role("form", name=title, exact=True)
        self.feedback, self.done_mark = (
            self.form.locator(".feedback"),
            self.form.locator(".completion-badge"),
        )
        self.fields = self.form.get_by_role("textbox")

    def submit_answer(self, *texts):
        """Fills the fields in order, submits, and returns assertions on the feedback."""
        for index, text in enumerate(texts):
            self.fields.nth(index).fill(str(text))
        self.form.locator(".primary").click()
        return expect(self.feedback)

    def submit_choice(self, label):
        self.form.get_by_label(label, exact=True).click()
        return self.submit_answer()

    def get_numbers(self):
        return [int(text) for text in self.form.locator("td").all_inner_texts() if text.isdigit()]

    def regenerate_numbers(self):
        self.form.get_by_role("button", name="New numbers").click()
        expect(self.feedback).to_have_text("Here are new numbers.")
