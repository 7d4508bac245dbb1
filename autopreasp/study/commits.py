"""Writing what the jobs of a run have made. Only the process that holds the lock writes."""

from dataclasses import replace

from autopreasp.errors import InputError
from autopreasp.io.atomic import ChangedMeanwhileError, back_up, file_digest, write_bytes
from autopreasp.io.journal import Entry
from autopreasp.measuring.options import Options
from autopreasp.measuring.tally import Remarks
from autopreasp.study.folder import Study
from autopreasp.study.job import Done, Job, run_job

_MOST_TRIES = 3  # for a TextGrid that a person keeps saving


class Commits:
    """Nothing is written until one recording has given a token, so a mistyped option changes nothing."""

    def __init__(self, study: Study, options: Options, *, succeeded: bool) -> None:
        self._study, self._options, self.succeeded = study, options, succeeded
        self._waiting: list[tuple[Job, Done]] = []
        self.failures: dict[str, str] = {}
        self.remarks: list[Remarks] = []

    def take(self, job: Job, done: Done) -> None:
        self._waiting.append((job, done))
        if done.error:
            self.failures[job.entry.name] = done.error
        else:
            self.remarks.append(done.entry.remarks)
        self.succeeded |= bool(done.found)
        if self.succeeded:
            self.finish()

    def finish(self) -> None:
        """After a run with no token, only the failures are recorded."""
        for job, done in self._waiting:
            if error := done.error or (self.succeeded and self._commit(job, done)):
                self.failures[job.entry.name] = error
                self._study.note(_failed(job, error))
        self._waiting.clear()

    def _commit(self, job: Job, done: Done) -> str:
        """Why the result could not be written, if so."""
        for tries in range(1, _MOST_TRIES + 1):
            # The journal comes first: a TextGrid that it does not know could be taken for another sound's.
            self._study.note(done.entry, done.rows, replaced=None if done.text is None else done.replaces)
            try:
                self._write(job, done)
            except InputError as error:
                if not isinstance(error, ChangedMeanwhileError) or tries == _MOST_TRIES:
                    return str(error)
                done = run_job(job, self._options)
                if done.error:
                    return done.error
                continue
            if done.copies:
                self._study.note(replace(done.entry, copies=done.entry.copies | done.copies), done.rows)
            break
        return ""

    def _write(self, job: Job, done: Done) -> None:
        if done.text is not None:
            if done.back_up and file_digest(job.output) == done.replaces != "":
                back_up(job.output)
            target = job.output.resolve() if job.output == job.source.textgrid else job.output
            write_bytes(done.text, target, replaces=done.replaces)


def _failed(job: Job, error: str) -> Entry:
    """What the journal knows of its last good result stays true."""
    entry = job.entry
    return replace(job.earlier or Entry(entry.key, entry.name, entry.audio, ""), error=error)
