"""The page in Chromium."""

from driving import LAPTOP, Visitor, chromium, serving

from knnlab import KNNModel


def test_go_runs_to_k_and_the_matrix_is_the_models():
    model = KNNModel("iris", k=5)
    model.run_model()
    with serving() as server, chromium() as browser:
        visitor = Visitor(browser.new_context(viewport=LAPTOP), server.address)
        visitor.press("setup")
        visitor.sees("ticks: 0")
        visitor.press("go")
        visitor.sees("ticks: 5")
        visitor.sees_matrix(model.confusion_matrix)
