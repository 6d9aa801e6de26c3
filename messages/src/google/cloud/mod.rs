//! The packages under `google.cloud`: one module for each product, and in it one for each version of its API.

/// Vertex AI.
pub mod aiplatform {
    pub mod v1;
}

/// Cloud Batch.
pub mod batch {
    pub mod v1alpha;
}

/// Cloud TPU.
pub mod tpu {
    pub mod v2alpha1;
}
