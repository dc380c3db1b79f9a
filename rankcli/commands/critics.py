"""critics: Rank items from users' ratings, trusting users who agree."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rankcli.choose.conditions import Condition
from rankcli.choose.teams import find_name
from rankcli.commands import command
from rankcli.errors import DataError
from rankcli.lazy import Bools, np
from rankcli.model.columns import RANK, TEAM, Column, Kind, declare, fill
from rankcli.model.drawings import Dots
from rankcli.model.labels import Labels
from rankcli.model.report import Report, Table
from rankcli.model.reviews import Reviews
from rankcli.rating.critics import rate_items
from rankcli.rating.places import arrange, listing_order, provisional_remark, ranks_among
from rankcli.settings.options import MAX_ITERATIONS, Option
from rankcli.settings.shared import MIN_GAMES, ONLY, PLOT, SORT, TOP
from rankcli.text import count, listing, quoted, suggestion

COLUMNS = declare(
    RANK,
    replace(TEAM, header="item"),
    Column("rating", decimals=4),
    Column("games", Kind.COUNT, "ratings"),
    Column("mean", decimals=2),
)


@command(
    "rank critics ratings.csv --top 20",
    options={
        "Rating": (
            Option("raw", bool, "Use the book's sums, which mostly count ratings, and not means."),
            replace(MAX_ITERATIONS, default=10_000),
        ),
        "Listing": (
            TOP,
            SORT,
            replace(MIN_GAMES, help="List items with fewer ratings as provisional."),
            ONLY,
        ),
        "Writing": [PLOT],
    },
)
def critics(
    reviews: Reviews,
    *,
    raw: bool,
    max_iterations: int,
    top: int | None,
    sort: str | None,
    min_games: int | None,
    only: Sequence[str],
) -> Report:
    """The result also has `users`, with each one's weight and number of ratings."""
    (rating, weight), given = rate_items(reviews, raw, max_iterations), np.bincount(reviews.item)
    listed, notes = _listed(reviews, only)
    rank = ranks_among(rating, listed & (given >= (min_games or 0)))
    mean = np.bincount(reviews.item, reviews.rating) / given
    columns = {"rank": rank, "team": reviews.items, "rating": rating, "games": given, "mean": mean}
    order = listing_order(reviews.items, listed, rank, -rating)
    fields = fill(COLUMNS, columns, rows := arrange(order, rank, columns, COLUMNS, sort, top))
    trusted = listing_order(reviews.users, np.ones(len(weight), bool), -weight).tolist()
    weights, counts = weight.tolist(), np.bincount(reviews.user).tolist()
    about = {
        "method": "critics",
        "options": {"raw": raw},
        "games": len(reviews.rating),
        "users": [
            {"user": reviews.users[at], "weight": weights[at], "ratings": counts[at]} for at in trusted
        ],
    }
    return Report(
        "Ranking from users' ratings",
        fields,
        f"{count(len(reviews.rating), 'rating')} of {count(len(given), 'item')} "
        f"by {count(len(weight), 'user')}",
        provisional_remark(int(np.isnan(rank[rows]).sum())),
        [*reviews.notes, *notes],
        about,
        printed=[Table.of(fields.values())],
        drawing=Dots(fields["team"].values, fields["rank"].values, fields["rating"].values, None),
    )


def _listed(reviews: Reviews, only: Sequence[str]) -> tuple[Bools, list[str]]:
    facts = {"item": reviews.items, "team": reviews.items, **reviews.facts}
    listed, notes = np.ones(len(reviews.items), bool), list[str]()
    for condition in (Condition.parse("--only", text, facts) for text in only):
        if (name := find_name(condition.column, facts)) is None:
            raise DataError(
                f"Items have no {quoted(condition.column)} for --only; they have {listing(facts, most=12)}. "
                f"Give a --teams file with that column.{suggestion(condition.column, facts)}"
            )
        meets, more = condition.test((cells := Labels.of(facts[name])).values)
        listed, notes = listed & cells.spread(meets, bool), notes + more
    if not listed.any():
        raise DataError("No item is left after --only. Try other values.")
    return listed, notes
