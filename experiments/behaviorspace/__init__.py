"""NetLogo's BehaviorSpace: read an experiment from a model's file, and run it on `KNNModel`."""

from knnlab.experiments.behaviorspace.experiment import Experiment
from knnlab.experiments.behaviorspace.reading import read_experiments
from knnlab.experiments.behaviorspace.running import run_experiment

__all__ = ["Experiment", "read_experiments", "run_experiment"]
