"""The chain against brute force."""

from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from evaluator_ros.offline.signs.likelihood import Chain
from evaluator_ros.signs.chain import balanced_labels, forward_backward, viterbi

seeds, label_counts = st.integers(0, 10**6), st.integers(1, 3)


def every_path(scores, edges):
    """Each path with its score, from numpy arrays or tensors."""
    frames, boundary = scores.shape
    scored = {}
    for path in product(range(boundary), repeat=frames):
        states = [boundary, boundary, *path, boundary]
        scored[path] = scores[range(frames), list(path)].sum() + edges[states[:-2], states[1:-1], states[2:]].sum()
    return scored


@given(seeds, label_counts, st.integers(1, 5))
def test_viterbi_finds_the_best_of_all_paths(seed, labels, frames):
    random = np.random.default_rng(seed)
    scores, edges = random.normal(size=(frames, labels)), 2 * random.normal(size=(labels + 1,) * 3)
    paths = every_path(scores, edges)
    assert tuple(viterbi(scores, edges)) == max(paths, key=paths.get)


@given(seeds, label_counts, st.lists(st.integers(1, 4), min_size=1, max_size=4))
def test_partition_function_and_marginals_are_sums_over_all_paths(seed, labels, lengths):
    random = np.random.default_rng(seed)
    scores, edges = 5 * random.normal(size=(sum(lengths), labels)), 5 * random.normal(size=(labels + 1,) * 3)
    total, marginals = 0, []
    for one in np.split(scores, np.cumsum(lengths)[:-1]):
        paths = every_path(one, edges)
        log_partition = np.logaddexp.reduce(list(paths.values()))
        total += log_partition
        marginals.append(sum(np.eye(labels)[list(path)] * np.exp(paths[path] - log_partition) for path in paths))
    expected = forward_backward(scores, edges, np.array(lengths))
    assert expected.log_partition == pytest.approx(total)
    np.testing.assert_allclose(expected.labels, np.concatenate(marginals), atol=1e-9)


@pytest.mark.parametrize("order", [0, 1, 2])
def test_likelihood_and_its_gradients_are_those_of_brute_force(order):
    torch.manual_seed(order)
    chain, lengths, labels = Chain(3, order), [2, 1, 3], np.array([0, 2, 1, 2, 2, 0])
    for table in chain.tables:
        torch.nn.init.normal_(table)
    scores = torch.randn(6, 3, requires_grad=True)
    slow = 0
    for one, truth in zip(scores.split(lengths), torch.tensor(labels).split(lengths), strict=True):
        paths = every_path(one, chain.edges())
        slow = slow + torch.stack(list(paths.values())).logsumexp(0) - paths[tuple(truth.tolist())]
    fast = chain(scores, labels, np.array(lengths))
    torch.testing.assert_close(fast, slow)
    inputs = [scores, *chain.tables]
    torch.testing.assert_close(torch.autograd.grad(fast, inputs), torch.autograd.grad(slow, inputs))


def test_a_long_confident_sequence_does_not_overflow_single_precision():
    random = np.random.default_rng(0)
    scores, edges = 300 * random.normal(size=(600, 5)), 5 * random.normal(size=(6, 6, 6))
    double = forward_backward(scores, edges, np.array([600]))
    single = forward_backward(scores.astype(np.float32), edges.astype(np.float32), np.array([600]))
    assert single.log_partition == pytest.approx(double.log_partition, rel=1e-5)
    np.testing.assert_allclose(single.labels, double.labels, atol=1e-3)


def test_balance_favours_rare_labels_but_never_unseen_ones():
    probabilities, counts = np.array([[0.6, 0.2, 0.2]]), np.array([1000, 10, 0])
    assert [balanced_labels(probabilities, counts, balance)[0] for balance in (0.1, 1)] == [0, 1]
