// Linked into optimised binaries: an ELF note, which stripping keeps, that names their profile.
// PGOKIT_PROFILE is that name, as a string literal.

__attribute__((section(".note.pgokit.profile"), used, aligned(4))) static const struct {
  unsigned owner_size, text_size, type;
  char owner[8];
  char text[48];
} stamp = {7, 48, 1, "pgokit", PGOKIT_PROFILE};
