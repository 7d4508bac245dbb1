procedure saveFigure
    @setting: "grey", if greyscale then "yes" else "" fi
    @setting: "width", string$ (width)
    @setting: "out", file$
    @runJob
    writeInfoLine: message$
endproc

include lib/backend.praat
