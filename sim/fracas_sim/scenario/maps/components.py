"""The connected components of a graph, by a union-find that works on all its edges at once."""

import numpy as np

from fracas_sim.scenario.maps.raster import Ints


def label_components(node_count: int, sources: Ints, targets: Ints) -> Ints:
    """For each node, the least node that it is connected to."""
    labels = np.arange(node_count)
    while len(sources):
        np.minimum.at(labels, np.maximum(sources, targets), np.minimum(sources, targets))
        while not np.array_equal(parents := labels[labels], labels):
            labels = parents
        sources, targets = labels[sources], labels[targets]
        is_split = sources != targets
        sources, targets = sources[is_split], targets[is_split]
    return labels
