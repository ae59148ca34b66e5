"""`knnlab serve`, which answers each line on its input with the number of models in memory."""

import gc
import sys
from threading import Thread

from knnlab import KNNModel
from knnlab.cli import main


def answer():
    for _ in sys.stdin:
        gc.collect()
        print(sum(type(one) is KNNModel for one in gc.get_objects()), flush=True)


if __name__ == "__main__":
    Thread(target=answer, daemon=True).start()
    main(["serve", *sys.argv[1:]])
