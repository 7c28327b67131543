"""freeharness, and the OpenSpec changes that it carries out."""
