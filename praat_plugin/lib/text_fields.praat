    comment With no phone tier, name the language (is, gd, sv, ipa...). Type the text if no tier has it.
    sentence Language
    sentence Text
