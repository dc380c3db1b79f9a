"""Items and users rated by each other, from the offense-defense chapter of Langville and Meyer's "Who's #1?"
(2012). A user counts for more the closer their ratings are to the items'.
"""

from __future__ import annotations

from rankcli.errors import DataError
from rankcli.lazy import Floats, np
from rankcli.model.reviews import Reviews
from rankcli.numerics.iterate import gave_up, iterate
from rankcli.numerics.keys import totals
from rankcli.text import quoted

# By default each mean has this many average ratings added.
_ADDED = 5
_TOP = 5.0


def rate_items(reviews: Reviews, raw: bool, limit: int) -> tuple[Floats, Floats]:
    """Each item's rating and each user's weight."""
    user, item, rating, mean = reviews.user, reviews.item, reviews.rating, reviews.rating.mean()
    given = np.bincount(user)

    def items(weights: Floats) -> Floats:
        sums = totals(item, weights[user] * rating)
        if not raw:
            return (sums + _ADDED * mean) / (totals(item, weights[user]) + _ADDED)
        return _TOP * (sums - sums.min()) / (np.ptp(sums) or 1)

    def users(weights: Floats) -> Floats:
        misses = totals(user, (rating - items(weights)[item]) ** 2)
        if raw and misses.min() < 1e-20:
            raise DataError(
                f"User {quoted(reviews.users[int(misses.argmin())])} agrees exactly with the items' ratings, "
                "so the book's weight has no limit. Leave out --raw."
            )
        if raw:
            return 1 / misses
        weights = (given + _ADDED) / (misses + _ADDED * (misses.sum() / len(rating)) + 1e-20 * (1 + mean**2))
        return weights * len(rating) / (given @ weights)

    weights, settled = iterate(users, np.ones(len(given)), limit)
    if not settled:
        raise gave_up("critics", limit, "a higher --max-iterations" + ", or leave out --raw" * raw)
    return items(weights), weights
