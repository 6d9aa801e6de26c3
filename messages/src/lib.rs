//! Google Cloud and TensorFlow message types.
