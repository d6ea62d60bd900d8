import os

# These networks are tiny. More threads would only wait for each other, and for other tests.
os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
