form Add an extra
    comment Its libraries are downloaded from the internet.
    optionmenu Extra: 1
        option asr
        option train
        option accent
        option stats
        option dask
endform

@newJob: "add"
@setting: "extra", extra$
@runLongJob
writeInfoLine: message$

include lib/backend.praat
