"""Operations on files, and on what a user attached to a message."""
