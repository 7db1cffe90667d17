"""Every kind of step that can wait on a game's stack, by chapter. Cribs follow this order."""

from pbm.games.red_star import (
    air_defense,
    assault,
    by_mail,
    entrenchment,
    flights,
    hidden,
    marches,
    nuclear,
    opportunity,
    results,
    retreats,
    sequence,
    setup,
    victory,
    volleys,
)

STEPS = (
    *(setup.Setup, nuclear.NuclearExchange),
    *(by_mail.Offensive, by_mail.Movement, by_mail.Defensive),
    *(sequence.Initiative, sequence.Opening, sequence.GameTurn, sequence.PlayerTurn),
    *(sequence.StartOfMovement, sequence.EndOfMovement, sequence.EndOfTurn, victory.Verdict),
    *(nuclear.Detonation, nuclear.Blast),
    *(flights.Flights, air_defense.Flak, air_defense.FlakAtHovering),
    *(volleys.FireSegment, volleys.Volleys, results.Shot, results.DisruptionRecord),
    *(marches.March, opportunity.OpportunityFire, entrenchment.DigIn, hidden.Look),
    *(assault.CloseAssaults, assault.Repulse),
    *(retreats.FallBack, retreats.RetreatChoice),
)
