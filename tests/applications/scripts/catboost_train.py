"""CatBoost learns as well on the GPU as on the CPU."""

import numpy as np
from catboost import CatBoostRegressor

points = np.random.default_rng(0).random((500, 6))
values = np.sin(6 * points[:, 0]) + points[:, 1] * points[:, 2]
errors = []
for device in ["CPU", "GPU"]:
    model = CatBoostRegressor(iterations=8, depth=3, learning_rate=0.5, border_count=32, boosting_type="Plain", task_type=device,
                              verbose=False, allow_writing_files=False)
    errors.append(np.mean((model.fit(points, values).predict(points) - values) ** 2))
assert errors[1] < 2 * errors[0] < values.var() / 4, errors
print("ok")
