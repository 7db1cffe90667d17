"""Deals with one message from a player: its letter, its requests, and the reply."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from hmac import compare_digest
from zoneinfo import ZoneInfo

from pbm.errors import PbmError
from pbm.log.entries import REFEREE
from pbm.mail import notes
from pbm.mail.incoming import Incoming, sender_verdict
from pbm.mail.office import MailOffice
from pbm.mail.requests import Request, read_request
from pbm.referee import addressing, clocks
from pbm.referee.postmarks import Arrival
from pbm.referee.verdict import Verdict


@dataclass(frozen=True)
class Message:
    raw: bytes
    time: datetime
    incoming: Incoming
    request: Request | None

    @property
    def digest(self) -> str:
        """The same for a message that is delivered twice, with other `Received` lines."""
        mail = self.incoming
        told = "\0".join((mail.sender, mail.message_id, mail.letter or mail.text))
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
    note_readers: list[str] = field(default_factory=list)

    @property
    def changed_the_game(self) -> bool:
        return bool(self.verdict and self.verdict.outcome == "accepted")


def has_key(keys: dict[str, str], side: str, offered: str) -> bool:
    return side in keys and compare_digest(keys[side].encode(), offered.encode(errors="replace"))


class Desk:
    """`side` is the one whose registered address the message came from."""

    def __init__(self, mail: MailOffice, side: str, message: Message) -> None:
        self._mail, self._referee, self._side = mail, mail.referee, side
        self._message, self.reply = message, Reply()
        check = mail.settings.sender_check
        self._sender = sender_verdict(message.raw, check.authserv_id) if check else None
        self._is_forged = bool(check and check.require and self._sender != "pass")
        request, keys = message.request, self._referee.log.register("keys")
        self.reply.proven = (
            bool(request and has_key(keys, side, request.key)) and not self._is_forged
        )

    def deal(self, *, may_answer: bool) -> None:
        """Beyond a day's cap, only an accepted letter is answered, and no note is passed on."""
        request = self._message.request
        self.reply.refusal = self._refusal(request)
        if request and not self.reply.refusal:
            self._carry_out(request, may_answer=may_answer)
        if self._is_turned_away() and (owed := self._mail.letter_owed(self._side)):
            clocks.give_grace(self._referee, self._side, owed)
        if self.reply.done == ["report"] and not self.reply.verdict:
            return
        if may_answer or self.reply.changed_the_game:
            self._answer()

    def is_from_before_the_game(self) -> bool:
        """One with the key cannot be, whatever the clocks say."""
        return not self.reply.proven and self._message.time < self._referee.log.entry(0).time

    def _is_turned_away(self) -> bool:
        """Whether he has tried to play, and failed."""
        request, verdict = self._message.request, self.reply.verdict
        if request and (not request.orders or request.is_filing or "check" in request.asks):
            return False
        return verdict.outcome == "returned" if verdict else self.reply.refusal not in ("", "empty")

    def _refusal(self, request: Request | None) -> str:
        incoming, status = self._message.incoming, self._referee.status
        if self._is_forged:
            return "forged"
        if request is None:
            self.reply.faults += filter(None, [incoming.fault])
            return "unreadable" if incoming.fault else "quoted" if self._is_in_quote() else "empty"
        if request.game and not addressing.is_named(request.game, status.game):
            return "other-game"
        if request.side and request.side != self._side:
            return "other-side"
        if request.needs_key and not self.reply.proven:
            return "wrong-key" if request.key else "no-key"
        self.reply.faults += [*request.faults, *self._faults_of(request)]
        return "faulty" if self.reply.faults else ""

    def _is_in_quote(self) -> bool:
        """Whether he has filled in, inside the quotation, the form of the letter that he owes."""
        owed = self._mail.letter_owed(self._side)
        return any(read_request(q).letter == str(owed) for q in self._message.incoming.quoted)

    def _faults_of(self, request: Request) -> list[str]:
        """All that could fail later, so that a message is taken whole or not at all."""
        status, faults = self._referee.status, []
        if (request.report or 0) > status.letters:
            faults.append(f"there is no report {request.report}; the last is {status.letters}")
        try:
            self._notes(request)
        except ValueError as error:
            faults.append(str(error))
        if status.finished and ("resign" in request.asks or request.away):
            faults.append("the game is over")
        elif request.away:
            try:
                clocks.absence(self._referee, self._side, request.away, self._zone(request))
            except PbmError as error:
                faults.append(str(error))
        return faults

    def _zone(self, request: Request) -> ZoneInfo:
        return ZoneInfo(request.zone) if request.zone else self._mail.zone(self._side)

    def _carry_out(self, request: Request, *, may_answer: bool) -> None:
        has_other_business = (
            request.asks - {"check"} or request.notes or request.away or request.zone
        )
        if request.orders or not has_other_business:
            self.reply.verdict = self._judge(request)
        if (
            self.reply.verdict and self.reply.verdict.outcome != "accepted"
        ) or "check" in request.asks:
            self.reply.done += sorted(request.asks & {"help", "status"})
            return
        self._meet(request, may_answer=may_answer)

    def _judge(self, request: Request) -> Verdict:
        referee, text, message = self._referee, request.text.encode(errors="replace"), self._message
        about = {"from": message.incoming.sender, "provider": self._sender}
        arrival = Arrival(message.time, message.raw, about)
        if request.is_filing:
            return referee.file_standing(text, arrival, commit="check" not in request.asks)
        if "check" in request.asks or not request.orders:
            return referee.check(text, "your letter", arrival=arrival)
        return referee.take_letter(text, "your letter", arrival=arrival)

    def _meet(self, request: Request, *, may_answer: bool) -> None:
        referee, side, done = self._referee, self._side, self.reply.done
        if request.zone:
            secret = {REFEREE: {"zones": {side: request.zone}}}
            referee.record("zone", "he has asked for it", {"side": side}, secret)
            done.append("timezone")
        if request.away and not referee.status.finished:
            clocks.go_away(referee, side, request.away, self._zone(request))
            done.append("away")
        if request.notes and may_answer:
            self._pass_on(request)
            done.append("note")
        if "resign" in request.asks:
            referee.record(
                "resignation", "he has written so", {"side": side}, raw=self._message.raw
            )
            done.append("resign")
        if "report" in request.asks and may_answer:
            number = referee.status.letters if request.report is None else request.report
            self._mail.outbox.add(side, "report", letters=number)
            done.append("report")
        done += sorted(request.asks & {"help", "status"})

    def _notes(self, request: Request) -> dict[str, list[str]]:
        others = [side for side in self._referee.game.world.sides if side != self._side]
        return notes.by_reader(request.notes, others)

    def _pass_on(self, request: Request) -> None:
        log = self._referee.log
        key = re.compile(re.escape(log.register("keys")[self._side]), re.IGNORECASE)
        others, told = log.register("players").keys() - {self._side}, set[str]()
        for reader, lines in self._notes(request).items():
            text, is_private = key.sub("[key]", "\n".join(lines)), reader != notes.EVERYONE
            for other in sorted(others & {reader} if is_private else others):
                details = {"sender": self._side, "text": text, "is_private": is_private}
                self._mail.outbox.add(other, "note", **details)
                told.add(other)
        self.reply.note_readers = sorted(told)

    def _answer(self) -> None:
        mail, verdict, request = self._mail, self.reply.verdict, self._message.request
        if verdict and request and "json" not in request.orders:  # with its requests put back
            verdict = replace(verdict, text=self._message.incoming.letter or "")
        values = mail.values(self._side) | {
            "reply": self.reply,
            "request": request,
            "told": mail.office.tell(verdict, "", in_full=True) if verdict else "",
        }
        text = mail.office.templates.render("mail/reply.txt.j2", values)
        mail.outbox.add(self._side, "reply", text=text, to=self._message.incoming.message_id)
