# Not a job, as it must work where the libraries that read one do not.
@prepare
nocheck runSubprocess: python$, "-P", "-m", "autopreasp", "doctor", "--out", scratch$ + ".status"
writeInfoLine: "Praat               ", praatVersion$
if fileReadable (scratch$ + ".status")
    appendInfoLine: readFile$ (scratch$ + ".status")
    deleteFile: scratch$ + ".status"
else
    appendInfoLine: notStarted$
endif

include lib/backend.praat
