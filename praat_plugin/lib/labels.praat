procedure sendLabelFields
    @setting: "folder", folder$
    @setting: "manual", manual_tier$
    @setting: "measure", if measure = 3 then "preaspiration,vot" else measure$ fi
    @setting: "pre_label", preaspiration_label$
    @setting: "vot_label", vOT_label$
    @setting: "tier", phone_tier$
    @setting: "windows", window_tier$
    @setting: "model", model$
endproc

include lib/backend.praat
