-- Events may be of version 2 from here on, so a release that knows only format 1 refuses the file.
-- Its checkpoints are of another state, and are made again.
DELETE FROM checkpoints;
