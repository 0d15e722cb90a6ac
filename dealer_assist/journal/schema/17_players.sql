-- Players' and cards' numbers, as the entries give them. A floor sends these to its tables.
CREATE TABLE players (
    number TEXT PRIMARY KEY,
    card_of TEXT NOT NULL,  -- Empty for a player. A card that was taken back has its own number here.
    bar TEXT NOT NULL,
    until TEXT NOT NULL,  -- The bar's last gaming day, if it has one.
    erased INTEGER NOT NULL,
    changed_ms INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX players_by_card ON players (card_of) WHERE card_of != '';

-- In no entry and no message, so that they can be erased. An index would be one more copy.
CREATE TABLE player_names (
    number TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    reason TEXT NOT NULL  -- For the last bar, or for lifting it.
) STRICT, WITHOUT ROWID;
