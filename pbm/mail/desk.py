"""Deals with one message from a player: its letter, its requests, and the reply."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any
from zoneinfo import ZoneInfo

from pbm.engine.events import Json
from pbm.engine.open_game import SEAL, OpenGame
from pbm.errors import PbmError
from pbm.letters.envelope import Envelope
from pbm.letters.lines import fault, words_in
from pbm.letters.prose import as_prose
from pbm.letters.requests import (
    EVERYONE,
    OPEN_TO_ALL,
    THE_REFEREE,
    Requests,
    bare_request,
    by_reader,
)
from pbm.letters.written import Written
from pbm.log.entries import REFEREE
from pbm.mail import keys, links, message_ids, replies
from pbm.mail.incoming import Incoming
from pbm.mail.incoming.attachments import attachments_of
from pbm.mail.incoming.authentication import sender_verdict
from pbm.mail.incoming.parts import slimmed
from pbm.mail.keys import has_key
from pbm.mail.office import MailOffice
from pbm.referee import clocks, draw_offers, players
from pbm.referee.open_letters import fit_to_pass_on
from pbm.referee.outbox import LONGEST_WAIT, Kind
from pbm.referee.postmarks import Arrival
from pbm.referee.verdict import Verdict, is_named


@dataclass(frozen=True)
class Message:
    raw: bytes
    time: datetime
    incoming: Incoming

    @property
    def envelope(self) -> Envelope:
        """Of its first letter."""
        return next((letter.envelope for letter in self.incoming.own.letters), Envelope())

    @property
    def digest(self) -> str:
        """The same for a message that is delivered twice, with other `Received` lines."""
        mail, own = self.incoming, self.incoming.own
        text = own.letters[0].spelt() if own.letters else own.words
        told = "\0".join((mail.sender, mail.message_id, text))
        return sha256(told.encode(errors="replace") if mail.message_id else self.raw).hexdigest()


@dataclass
class Reply:
    """The facts from which the template words it."""

    proven: bool = False
    """The message carried the player's key."""
    refusal: str = ""
    """The name of a reason for which nothing was done."""
    faults: list[str] = field(default_factory=list)
    verdict: Verdict | None = None
    done: list[str] = field(default_factory=list)
    """The requests that were met."""
    is_for_a_draw: bool = False
    note_readers: list[str] = field(default_factory=list)
    leaked_to: list[str] = field(default_factory=list)
    """The other sides to which the message went too, with the key in it."""
    for_referee: list[str] = field(default_factory=list)

    @property
    def changed_the_game(self) -> bool:
        return bool(self.verdict and self.verdict.outcome == "accepted")


def _mark_of(letter: Written) -> str:
    """Under which the outbox notes that the office has had this letter."""
    return f"letter {sha256(letter.gist.encode(errors='replace')).hexdigest()}"


class Desk:
    """`side` is the one whose address or key the message has, or whose link it came through."""

    def __init__(
        self, mail: MailOffice, side: str, message: Message, *, by_link: bool = False
    ) -> None:
        self._mail, self._referee, self._side = mail, mail.referee, side
        self._message, self.reply = message, Reply()
        check = None if by_link else mail.settings.sender_check
        self._sender = sender_verdict(message.raw, check.authserv_id) if check else None
        self._is_forged = bool(check and check.require and self._sender != "pass")
        log = self._referee.log
        self._answering = message_ids.letter_in(log, side, message.incoming.in_reply_to)
        """The letter that was due in the message that this replies to, if that was the side's."""
        is_sealed = by_link or self._answering is not None
        self._is_keyed = is_sealed or has_key(log.register("keys"), side, message.envelope.key)
        self._is_registered = message.incoming.sender in keys.addresses_of(self._referee, side)
        self.reply.proven = self._is_keyed and self._is_registered and not self._is_forged
        self._held_until: datetime | None = None
        self._letter: Written | None = None
        self._requests = Requests()

    def deal(self, *, answered_today: int) -> None:
        """Past the day's cap, answers and notes are held over; without the key, there are none."""
        days = answered_today // self._mail.settings.daily_cap
        if days:
            self._held_until = self._referee.clock() + min(timedelta(days), LONGEST_WAIT)
        may_answer = self.reply.proven or not days
        self.reply.refusal = self._doubt_about_sender() or self._open() or self._refusal()
        if self.reply.proven:
            self._mail.outbox.hurry(self._side)
        if self._letter and self.reply.proven and "check" not in self._requests.asks:
            self._mail.outbox.is_new(_mark_of(self._letter))
        if not self.reply.refusal and may_answer:
            self._carry_out()
        is_his = self._is_keyed or self._is_registered
        if is_his and self._is_turned_away() and (owed := self._mail.letter_owed(self._side)):
            clocks.give_grace(self._referee, self._side, owed)
        self.reply.leaked_to = keys.change_those_seen(
            self._referee, self._side, self._message.incoming
        )
        is_met_by_a_report = self.reply.done == ["report"] and not self.reply.verdict
        needs_no_answer = is_met_by_a_report or self.reply.refusal == "thanks"
        if (may_answer and not needs_no_answer) or self.reply.leaked_to:
            self._answer()

    def is_from_before_the_game(self) -> bool:
        """Or from before it came to this office, unless it is the letter that is still owed."""
        time, envelope = self._message.time, self._message.envelope
        if (imported := self._mail.outbox.imported_up_to()) and time <= imported:
            return envelope.number is None or envelope.number != self._mail.letter_owed(self._side)
        # One with the key cannot be, whatever the clocks say.
        return not self._is_keyed and time < self._referee.log.entry(0).time

    def _doubt_about_sender(self) -> str:
        doubt = "other-address" if not self._is_registered else "forged" if self._is_forged else ""
        if doubt and self._is_keyed:
            why = {
                "other-address": "which is not that side's address; `pbm referee address` adds it",
                "forged": "and your provider does not vouch for the sender; see [sender_check]",
            }
            self.reply.for_referee.append(
                f"a letter with the key of {self._side} is refused, and the player is told: it "
                f"came from {self._message.incoming.sender or 'nobody'}, {why[doubt]}"
            )
        return doubt or ("automatic" if self._message.incoming.automatic else "")

    def _queue(self, side: str, kind: Kind, **details: Json) -> None:
        """What changes the game is told at once, whatever the cap."""
        is_urgent = kind == "reply" and (self.reply.changed_the_game or self.reply.leaked_to)
        if self._held_until and not is_urgent:
            self._mail.outbox.add_for(self._held_until, side, kind, {**details, "held_over": True})
        else:
            self._mail.outbox.add(side, kind, **details)

    def _open(self) -> str:
        """Find the letter or the request that the message is about, or else why there is none."""
        own, owed = self._message.incoming.own, self._mail.letter_owed(self._side)
        # No list of headings has them all, but the office knows which letters it has had before.
        new = (*own.letters[:1], *(one for one in own.letters[1:] if not self._is_old(one)))
        if own.letters or own.fault:
            try:
                self._letter = self._as_written(replace(own, letters=new).only_letter())
            except PbmError as error:
                self.reply.faults.append(str(error))
                return "unreadable"
            self._requests = self._letter.requests
            return "" if own.opens_with_letter or not self._would_act_again() else "repeated"
        requests = bare_request(own.words)
        is_open = bool(requests and requests.asks.keys() <= OPEN_TO_ALL)
        try:
            letter = self._letter_in_a_reply()
        except PbmError as error:
            if self._answering is not None and not is_open:
                self.reply.faults.append(str(error))
                return "quoted" if self._quoted(owed) else "unreadable"
            letter, is_order = None, True
        else:
            is_order = letter is not None
        if letter and self._answering is not None:
            return self._address(letter)
        if requests:
            self._requests = requests
            return "" if is_open else "bare"
        if self._quoted(owed):
            return "quoted"
        if is_order or not own.words:
            return "empty"
        return "thanks" if replies.is_thanks(own) else "words"

    def _letter_in_a_reply(self) -> Written | None:
        own, game = self._message.incoming.own, self._referee.game
        if not isinstance(game, OpenGame):
            return replies.letter_in(own, self._subject())
        letter = replies.prose_in(own, self._subject(), game)
        return letter and self._as_written(letter)

    def _as_written(self, letter: Written) -> Written:
        """An open game takes its lines as they are, and its attachments."""
        if not isinstance(game := self._referee.game, OpenGame):
            return letter
        letter = replace(as_prose(letter, game), files=attachments_of(self._message.raw))
        is_sealed = any(words_in(line.folded) == ["sealed"] for line in letter.prose or ())
        if letter.has_orders and not is_sealed and re.search(r"\bsealed\b", self._subject()):
            way_out = "add a line `sealed`, or change the subject"
            letter.faults.append(fault(0, "only the subject says that this is sealed", way_out))
        if self._may_answer_a_private_note(letter, game):
            message = "this may answer a private note, and every side would read it"
            way_out = (
                "to answer one side alone, start with `note to SIDE:`; to tell everyone, send the "
                "same words again as a reply to this message"
            )
            letter.faults.append(fault(0, message, way_out))
        return fit_to_pass_on(letter, [links.token_for(self._referee.log, self._side)])

    def _may_answer_a_private_note(self, letter: Written, game: OpenGame[Any]) -> bool:
        """A note often comes with a report, so a reply that has an order is taken for a move."""
        lines = [line.text for line in letter.prose or () if line.text.strip()]
        is_move = any(game.is_order(line) or SEAL.match(line) for line in lines)
        is_to_a_note = message_ids.held_a_private_note(self._message.incoming.in_reply_to)
        has_words = any(words_in(line.casefold()) != ["pass"] for line in lines)
        return is_to_a_note and len(game.world.sides) > 2 and has_words and not is_move

    def _subject(self) -> str:
        """Less the game's name, which may hold any word."""
        return self._message.incoming.subject.casefold().replace(
            self._referee.status.game.casefold(), " "
        )

    def _quoted(self, number: int | None) -> list[Written]:
        quoted = self._message.incoming.own.quoted
        return [letter for letter in quoted if number and letter.envelope.number == number]

    def _address(self, letter: Written) -> str:
        """Give a reply the envelope of the message that it answers, and of no later one."""
        self._letter, self._requests = letter, letter.requests
        letter.envelope.supply(game=self._referee.status.game, side=self._side)
        if not letter.has_orders or letter.is_filing or letter.prose is not None:
            return ""
        if not self._answering and letter.envelope.number is None:
            return "not-due"
        letter.envelope.supply(letter=str(self._answering))
        has_more = any(not one.has_orders_of(letter) for one in self._quoted(self._answering))
        return "quoted" if has_more else ""

    def _is_old(self, letter: Written) -> bool:
        return self._is_played(letter) or self._mail.outbox.has_answered(_mark_of(letter))

    def _is_played(self, letter: Written) -> bool:
        number = None if self._referee.game.world.is_open else letter.envelope.number
        return number is not None and self._referee.log.entry_of_letter(number) is not None

    def _would_act_again(self) -> bool:
        letter, asks = self._letter, self._requests.asks
        assert letter
        is_harmless = "check" in asks or not self._needs_key()
        is_final = letter.has_orders and self._is_played(letter) and "replace" not in asks
        return not (is_harmless or is_final) and self._mail.outbox.has_answered(_mark_of(letter))

    def _needs_key(self) -> bool:
        has_orders = bool(self._letter and self._letter.has_orders)
        return has_orders or not self._requests.asks.keys() <= OPEN_TO_ALL

    def _is_turned_away(self) -> bool:
        """Whether he has tried to play, and failed."""
        letter, verdict = self._letter, self.reply.verdict
        is_no_move = letter and (letter.is_filing or not (letter.has_orders or letter.faults))
        if is_no_move or "check" in self._requests.asks:
            return False
        return (
            verdict.outcome == "returned"
            if verdict
            else self.reply.refusal not in ("", "empty", "bare", "thanks", "words")
        )

    def _refusal(self) -> str:
        envelope = self._message.envelope
        if envelope.game and not is_named(envelope.game, self._referee.status.game):
            return "other-game"
        if envelope.side and envelope.side != self._side:
            return "other-side"
        if self._needs_key() and not self.reply.proven:
            return "wrong-key" if envelope.key else "no-key"
        self.reply.faults += self._faults_of_requests()
        return "faulty" if self.reply.faults else ""

    def _faults_of_requests(self) -> list[str]:
        """All that could fail later, so that a message is taken whole or not at all."""
        status, requests, letter = self._referee.status, self._requests, self._letter
        is_judged = letter and (letter.orders or (letter.has_orders and not letter.is_json))
        faults = [str(each) for each in letter.faults] if letter and not is_judged else []
        if (requests.report or 0) > status.letters:
            faults.append(f"there is no report {requests.report}; the last is {status.letters}")
        try:
            self._notes()
            if requests.address:
                players.second_address(self._referee.log, self._side, requests.address)
            if status.finished and (requests.asks.keys() & {"resign", "draw"} or requests.away):
                faults.append("the game is over")
            elif requests.away:
                clocks.absence(self._referee, self._side, requests.away, self._zone())
        except PbmError as error:
            faults.append(str(error))
        return faults

    def _zone(self) -> ZoneInfo:
        return ZoneInfo(self._requests.zone) if self._requests.zone else self._mail.zone(self._side)

    def _carry_out(self) -> None:
        letter, asks = self._letter, self._requests.asks.keys()
        if letter and (letter.has_orders or asks <= {"check", "replace"}):
            about = {"from": self._message.incoming.sender, "provider": self._sender}
            arrival = Arrival(self._message.time, slimmed(self._message.raw), about)
            self.reply.verdict = self._judge(letter.for_the_referee(), arrival)
        if (self.reply.verdict and not self.reply.changed_the_game) or "check" in asks:
            self.reply.done += sorted(asks & {"help", "status"})
        else:
            self._meet()

    def _judge(self, letter: Written, arrival: Arrival) -> Verdict:
        return self._referee.take_letter(arrival.raw, "your letter", arrival=arrival, found=letter)

    def _meet(self) -> None:
        referee, side, done, requests = self._referee, self._side, self.reply.done, self._requests
        if requests.zone:
            secret = {REFEREE: {"zones": {side: requests.zone}}}
            referee.record("zone", "he has asked for it", {"side": side}, secret)
            done.append("timezone")
        if requests.address:
            second = players.second_address(referee.log, side, requests.address)
            referee.record("address", "he has asked for it", {"side": side}, {REFEREE: second})
            done.append("address")
        if requests.away and not referee.status.finished:
            clocks.go_away(referee, side, requests.away, self._zone())
            done.append("away")
        if requests.notes:
            self._pass_on()
            done.append("note")
        if "draw" in requests.asks:
            draw_offers.offer_or_accept(referee, side, self._message.raw)
            self.reply.is_for_a_draw = True
        if "resign" in requests.asks and not referee.status.finished:
            referee.record(
                "resignation", "he has written so", {"side": side}, raw=self._message.raw
            )
            done.append("resign")
        if "report" in requests.asks:
            number = referee.status.letters if requests.report is None else requests.report
            self._queue(side, "report", letters=number, asked=True)
            done.append("report")
        done += sorted(requests.asks.keys() & {"help", "key", "status"})

    def _notes(self) -> dict[str, list[str]]:
        return by_reader(self._requests.notes, self._referee.game.world, self._side)

    def _pass_on(self) -> None:
        log = self._referee.log
        secrets = log.register("keys")[self._side], links.token_for(log, self._side)
        key = re.compile("|".join(map(re.escape, secrets)), re.IGNORECASE)
        others, told = log.register("players").keys() - {self._side}, set[str]()
        for reader, lines in self._notes().items():
            text, is_private = key.sub("[key]", "\n".join(lines)), reader != EVERYONE
            if reader == THE_REFEREE:
                writer = log.register("players")[self._side]
                self.reply.for_referee.append(f"{self._side} <{writer}> writes to you: {text}")
                told.add(reader)
            for other in sorted(others & {reader} if is_private else others):
                details = {"sender": self._side, "text": text, "is_private": is_private}
                self._queue(other, "note", **details)
                told.add(other)
        self.reply.note_readers = sorted(told)

    def _answer(self) -> None:
        mail, verdict = self._mail, self.reply.verdict
        values = mail.values(self._side) | {
            "reply": self.reply,
            "sender": self._message.incoming.sender,
            "request": self._requests,
            "told": mail.office.tell(verdict, "", in_full=True) if verdict else "",
        }
        if "help" in self.reply.done:
            values = mail.office.reporter.values(self._side, 0) | values
        values["is_stale"] = self._answering not in (None, mail.letter_owed(self._side))
        text = mail.office.templates.render("mail/answer.txt.j2", values).strip("\n") + "\n"
        is_refused = self.reply.refusal not in ("", "thanks", "words")
        outcome = verdict.outcome if verdict else "returned" if is_refused else ""
        to = self._message.incoming.message_id
        self._queue(self._side, "reply", text=text, to=to, outcome=outcome)
