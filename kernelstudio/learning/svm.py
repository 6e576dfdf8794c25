"""The support vector machine, with a hard or a soft margin."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kernelstudio.learning.active_set import ActiveSet
from kernelstudio.learning.arrays import EPSILON, Floats, Indices
from kernelstudio.learning.basis import Basis, basis_among
from kernelstudio.learning.dataset import Dataset
from kernelstudio.learning.definiteness import check_size, is_indefinite
from kernelstudio.learning.dual import (
    TOLERANCE,
    Dual,
    IllConditioned,
    Optimum,
    check_conditioning,
    verified,
)
from kernelstudio.learning.functions import Constant, Expansion, Hyperplane
from kernelstudio.learning.gram import FeatureGram, KernelGram, gram_of, spread
from kernelstudio.learning.guesses import FEW_POINTS, INTERIOR_POINTS, ROUGH, guess, roughness
from kernelstudio.learning.kernels import Kernel, Polynomial
from kernelstudio.learning.progress import Progress
from kernelstudio.learning.solution import Classifier, DecisionFunction
from kernelstudio.learning.warm import Memory, matched, resumed

# Beyond this, products of kernel values overflow.
LARGEST_SIZE = 1e150


class Fit(NamedTuple):
    classifier: Classifier
    memory: Memory


class Machine:
    """One problem, and the ways to solve it. Each gives a verified fit or None."""

    def __init__(
        self,
        dataset: Dataset,
        kernel: Kernel,
        bound: float,
        memory: Memory | None,
        progress: Progress,
    ) -> None:
        self.dataset, self.kernel, self.bound, self.memory = dataset, kernel, bound, memory
        self.gram = gram = gram_of(kernel, dataset.points, progress)
        self.is_hopeless = not gram.size < LARGEST_SIZE
        # While C is too small for f to vary by 1, λ is simply proportional to it. Solving with a
        # larger C and scaling back by a power of two keeps w from being lost in b's rounding.
        reach = bound * gram.size * len(gram)
        self.scale = 2.0 ** math.ceil(math.log2(8 * reach)) if 1e-200 < reach < 1 / 16 else 1.0
        self.dual = Dual(gram, dataset.labels, bound / self.scale, self.scale)
        self.match = None if memory is None else matched(memory.dataset, dataset)
        self.is_indefinite = False
        if isinstance(gram, KernelGram) and not self.is_hopeless:
            self._examine(gram)

    def _examine(self, gram: KernelGram) -> None:
        memory, changed = self.memory, math.inf
        if memory is not None and self.match is not None and memory.kernel == self.kernel:
            changed = len(self.match.changed) + abs(len(memory.dataset) - len(gram))
        if changed > 1 or (memory is not None and len(memory.dataset) != len(gram)):
            check_size(gram)
        if not self.kernel.is_mercer:
            self.is_indefinite = (
                is_indefinite(gram) if changed or not memory else memory.is_indefinite
            )

    def from_saved(self, multipliers: Sequence[float] | Floats) -> Fit | None:
        """These multipliers as they are, if they are optimal."""
        saved = np.asarray(multipliers, dtype=np.float64)
        if saved.shape != (len(self.gram),) or not ((saved >= 0) & (saved <= self.bound)).all():
            return None
        weights = saved * self.dataset.labels / self.scale
        if not EPSILON * self.gram.magnitude(weights) < 1:
            return None
        try:
            optimum = self._verified(weights, self.gram.sums(weights))
        except IllConditioned:
            return None
        return None if optimum is None else self._fit(optimum, 0.0, None)

    def from_memory(self) -> Fit | None:
        memory, match = self.memory, self.match
        if memory is None or match is None or not self._is_related(memory, match.changed):
            return None
        # Beyond this many steps, a guess that moves all the weights at once is quicker.
        most = math.inf if self.is_indefinite else 30 + len(self.gram) // 100
        try:
            method, basis = resumed(memory, match, self.dual, self.dataset, self.kernel)
            most += len(basis.members) // 8
            fit = self._finished(method, basis, lambda: method.steps > most)
            if fit is None and method.steps > most and math.isfinite(self.bound):
                return self._from_guess(method.weights)
        except (IllConditioned, np.linalg.LinAlgError):
            return None
        return fit

    def from_nothing(self) -> Fit | None:
        for attempt in self._attempts():
            try:
                if (fit := attempt()) is not None:
                    return fit
            except np.linalg.LinAlgError:
                continue
            except IllConditioned:
                break
        return None

    def _attempts(self) -> Iterator[Callable[[], Fit | None]]:
        gram = self.gram
        if self.is_indefinite and len(gram) > 1000 and math.isfinite(self.bound):
            yield self._from_sample
        if not self.is_indefinite and len(gram) > 12 and gram.size > 0:
            if self._may_have_few_support_vectors():
                yield lambda: self._from_zero(is_brief=True)
            yield self._from_guess
        yield lambda: self._from_zero(is_brief=False)

    def _may_have_few_support_vectors(self) -> bool:
        """Whether a brief try from zero is worth its cost, beside that of a guess."""
        gram = self.gram
        if isinstance(gram, KernelGram):
            return len(gram) > FEW_POINTS and roughness(gram) < ROUGH
        return math.isinf(self.bound) or len(gram) > INTERIOR_POINTS

    def _is_related(self, memory: Memory, changed: Indices) -> bool:
        if type(memory.kernel) is not type(self.kernel):
            return False
        if memory.is_indefinite != self.is_indefinite:
            return False
        if getattr(self.kernel, "degree", 0) != getattr(memory.kernel, "degree", 0):
            return False
        if memory.bound != self.dual.bound and (self.is_indefinite or math.isinf(self.bound)):
            return False
        return 2 * len(changed) <= len(self.gram)

    def _from_zero(self, *, is_brief: bool) -> Fit | None:
        """Takes about two steps for each support vector, so it is best when they are few."""
        count, bound = len(self.gram), self.dual.bound
        method = ActiveSet(self.dual, np.zeros(count), np.zeros(count))
        is_cheap = isinstance(self.gram, FeatureGram)
        most_full, most_steps = (2, 25) if is_cheap else (16 + count // 400, 100 + count // 100)

        def gives_up() -> bool:
            if not is_brief or (is_cheap and math.isinf(bound)):
                return method.steps > 50 * count + 5000
            full = np.count_nonzero(method.weights) - len(method.basis.members)
            return bool(full > most_full or method.steps > most_steps)

        return self._finished(method, Basis(self.gram, np.zeros(0, dtype=np.intp)), gives_up)

    def _from_guess(self, start: Floats | None = None) -> Fit | None:
        return self._from_weights(guess(self.dual, start))

    def _from_sample(self) -> Fit | None:
        """For an indefinite kernel: starts with C on the points that a sample's fit gets wrong."""
        sample = self.dataset.subset(spread(len(self.gram), len(self.gram) // 5))
        if not sample.has_two_classes:
            return None
        bound = self.bound * len(self.gram) / len(sample)
        fit = Machine(sample, self.kernel, bound, None, self.gram.progress).from_nothing()
        if fit is None:
            return None
        weights = np.zeros(len(self.gram))
        weights[spread(len(self.gram), len(self.gram) // 5)] = fit.classifier.multipliers
        labels = self.dataset.labels
        margins = labels * (self.gram.sums(weights * labels) + fit.classifier.b)
        return self._from_weights(np.where(margins < 1, labels * self.dual.bound, 0.0))

    def _from_weights(self, weights: Floats) -> Fit | None:
        method = ActiveSet(self.dual, weights, self.gram.sums(weights))
        method.balance()
        basis = basis_among(self.gram, self.dual.free(method.weights))
        return self._finished(method, basis, lambda: method.steps > 50 * len(weights) + 5000)

    def _finished(
        self, method: ActiveSet, basis: Basis, gives_up: Callable[[], bool]
    ) -> Fit | None:
        for loosest in (math.inf, TOLERANCE, TOLERANCE):
            if not method.run(basis, gives_up, loosest):
                return None
            if (optimum := self._verified(method.weights, method.sums())) is not None:
                return self._fit(optimum, method.drift, method.basis)
            check_conditioning(self.dual, method.weights)
            method.refresh()
            basis = basis_among(self.gram, self.dual.free(method.weights))
        return None

    def _verified(self, weights: Floats, sums: Floats) -> Optimum | None:
        return verified(self.dual, self.kernel, self.dataset.points, weights, sums)

    def _fit(self, optimum: Optimum, drift: float, basis: Basis | None) -> Fit:
        gram = self.gram
        rows = gram.kept_rows() if isinstance(gram, KernelGram) else None
        memory = Memory(
            self.dataset,
            self.kernel,
            self.dual.bound,
            optimum.weights,
            optimum.sums,
            drift,
            self.is_indefinite,
            None if basis is None else basis.members,
            None if basis is None else basis.core,
            rows,
        )
        return Fit(self._classifier(optimum, drift), memory)

    def _classifier(self, optimum: Optimum, drift: float) -> Classifier:
        gram, labels, weights, sums = self.gram, self.dataset.labels, optimum.weights, optimum.sums
        if self.scale != 1:
            weights, sums = weights * self.scale, sums * self.scale
        if optimum.is_flat:
            sums = np.zeros(len(labels))
        (y_low, s_low), (y_high, s_high) = ((labels.item(i), sums.item(i)) for i in optimum.ends)
        b = (y_low + y_high) / 2 - (s_low + s_high) / 2
        function: DecisionFunction = Constant(b)
        w, shift = None, 0.0
        if isinstance(gram, FeatureGram):
            w = np.zeros(len(gram.origin))
            if not optimum.is_flat:
                w = gram.features.dot(weights)
                function, shift = Hyperplane(self.kernel, w, gram.origin, b), w.dot(gram.origin)
        elif not optimum.is_flat:
            support = weights.nonzero()[0]
            function = Expansion(self.kernel, self.dataset.points[support], weights[support], b)
        low, high = y_low - s_low, y_high - s_high
        has_interval = high - low > 2 * optimum.tolerance * self.scale + 4 * EPSILON
        return Classifier(
            function,
            labels,
            np.abs(weights),
            float(b - shift),
            sums + b,
            None if isinstance(self.kernel, Polynomial) else w,
            float(weights.dot(sums) if w is None else w.dot(w)),
            self.bound,
            optimum.tolerance,
            0.0 if optimum.is_flat else self.scale * (optimum.rounding + drift) + EPSILON * abs(b),
            optimum.is_flat,
            (float(low - shift), float(high - shift)) if has_interval else None,
        )
