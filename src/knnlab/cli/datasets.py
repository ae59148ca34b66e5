"""`knnlab datasets`."""

from knnlab.cli.terminal import say


def datasets() -> None:
    """List the bundled datasets, with their credits.

    Example: knnlab datasets
    """
    from knnlab.data.catalogue import BUNDLED

    for name, bundled in BUNDLED.items():
        say(f"{name:<9} {bundled.description}")
        say(f"{'':<9} Task: {bundled.task} of {bundled.target}. Credit: {bundled.credit}")
