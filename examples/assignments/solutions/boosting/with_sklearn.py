"""A scikit-learn estimator. A full regression tree on one feature predicts each value's mean."""

import numpy as np
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeRegressor


def rule_error(column, residuals):
    return mean_squared_error(residuals, DecisionTreeRegressor().fit(column, residuals).predict(column))


class OneRuleBoosting(ClassifierMixin, BaseEstimator):
    def __init__(self, rounds=1):
        self.rounds = rounds

    def fit(self, x, y):
        self.start_ = logit(np.mean(y))
        self.features_, self.leaves_, self.encoders_ = [], [], []
        for _ in range(self.rounds):
            p = self.predict_proba(x)[:, 1]
            errors = {j: rule_error(x[:, [j]], y - p) for j in range(x.shape[1]) if j not in self.features_}
            feature = min(errors, key=errors.get)
            encoder = OneHotEncoder(handle_unknown="ignore")
            groups = encoder.fit_transform(x[:, [feature]]).T
            self.features_.append(feature)
            self.leaves_.append(groups @ (y - p) / (groups @ (p * (1 - p))))
            self.encoders_.append(encoder)
        return self

    def decision_function(self, x):
        scores = np.full(len(x), self.start_)
        for feature, leaves, encoder in zip(self.features_, self.leaves_, self.encoders_):
            scores += encoder.transform(x[:, [feature]]) @ leaves
        return scores

    def predict_proba(self, x):
        scores = self.decision_function(x)
        return expit(np.column_stack([-scores, scores]))

    def predict(self, x):
        return self.predict_proba(x).argmax(axis=1)
