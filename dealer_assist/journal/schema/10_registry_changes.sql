-- Who changed an account or a chip, without reading every entry. A damaged body must not stop the upgrade.
CREATE INDEX journal_registries ON journal (
    table_id,
    iif(json_valid(body), json_extract(body, '$.registry'), NULL),
    iif(json_valid(body), json_extract(body, '$.change'), NULL)
) WHERE kind = 'registry_changed';
