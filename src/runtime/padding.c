// Linked first, to move all of a binary's code by PGOKIT_PADDING bytes. GNU ld puts this section
// before other code, and the flag R keeps it in spite of --gc-sections.
#define AS_TEXT(number) #number
#define SKIP(bytes) ".skip " AS_TEXT(bytes) "\n"

__asm__(
    ".pushsection .text.unlikely.pgokit_padding,\"axR\"\n" SKIP(PGOKIT_PADDING) ".popsection\n");
