// Made by tools/generate.ts: run `scripts/test-clients --update` after changing the API.
export {};
