"""From a TextGrid to the tokens that are to be measured."""
