import os

# Kernels then check the types of their arrays in every call, in this process and in those that it starts.
os.environ.setdefault("UFO_EVO_CHECK_TYPES", "1")
