    comment No phone tier? Name the language (is, gd, sv, ipa...), and type the text:
    sentence Language
    sentence Text
