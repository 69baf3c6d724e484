"""ONNX Runtime's CUDA provider, against its CPU provider."""

import numpy as np
import onnx.parser
import onnxruntime

MODEL = """
<ir_version: 8, opset_import: ["" : 17]>
network (float[2, 3, 8, 8] image, float[4, 3, 3, 3] window, float[36, 10] weights) => (float[2, 10] scores) {
    features = Conv(image, window)
    positive = Relu(features)
    pooled = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(positive)
    flat = Flatten(pooled)
    logits = MatMul(flat, weights)
    scores = Softmax(logits)
}
"""
onnxruntime.preload_dlls()
model, random, results = onnx.parser.parse_model(MODEL).SerializeToString(), np.random.default_rng(0), []
shapes = {"image": (2, 3, 8, 8), "window": (4, 3, 3, 3), "weights": (36, 10)}
inputs = {name: random.standard_normal(shape, dtype=np.float32) / 3 for name, shape in shapes.items()}
for provider in ["CPUExecutionProvider", "CUDAExecutionProvider"]:
    session = onnxruntime.InferenceSession(model, providers=[provider])
    session.disable_fallback()
    assert session.get_providers()[0] == provider
    results += session.run(None, inputs)
np.testing.assert_allclose(results[1], results[0], atol=2e-3)
print("ok")
