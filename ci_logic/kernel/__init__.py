"""The trusted part: rules and the replay of evidence. Standard library only, and no search."""
