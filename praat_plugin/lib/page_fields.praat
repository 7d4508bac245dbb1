    boolean Greyscale 0
    positive Width_(cm) 16
    comment Its name ends in .pdf, .svg or .png:
    outfile File (click Browse)
