// An invented half year of one person's conversations, for the tests and the picture in the README.

const HOUR_MS = 3_600_000;

/** Days ago, the agent, the thread, and the turns, of which the user has the first. */
const CONVERSATIONS: [number, string, string, ...string[]][] = [
  [
    168,
    "openclaw",
    "introductions",
    "My name is Noor and I live in Utrecht. I work at Tidewater Maps.",
    "Good to meet you, Noor. What would you like help with?",
    "Mostly planning. My sister Ines lives in Ghent. I'm allergic to walnuts.",
    "Noted. I will keep walnuts out of any recipe.",
  ],
  [
    151,
    "claude-code",
    "tile-server",
    "Why is the tile server so slow at zoom 14?",
    "Each request opens its own database connection. A pool would remove most of the wait.",
    "We decided to use PostgreSQL for the tile cache. Always run the linter before you commit.",
    "Understood. I added the pool, and the linter passes.",
  ],
  [
    133,
    "openclaw",
    "bakery",
    "My friend Tomas works at Korrel Bakery. Tomas lives in Leiden.",
    "Shall I add a visit to your list for the weekend?",
    "Yes please. My favourite bread is rye sourdough.",
    "Added for Saturday morning.",
  ],
  [
    118,
    "codex",
    "flaky-import",
    "The coastline import fails about one run in five.",
    "Two workers write to the same scratch file. I gave each its own.",
    "Good catch. My colleague Priya works at Tidewater Maps. Priya lives in Delft.",
    "I will name her as the reviewer.",
  ],
  [
    96,
    "openclaw",
    "the-dog",
    "We adopted a dog! My dog Biscuit is a whippet.",
    "Congratulations! Whippets feel the cold, so a coat is worth having.",
    "My neighbour Joost has the spare key, so he can walk her on office days.",
    "I will remember that Joost has the spare key.",
  ],
  [
    74,
    "claude-code",
    "release-notes",
    "Draft the release notes for the harbour layer.",
    "Here is a draft with three headings: depths, buoys and known gaps.",
    "I prefer short release notes without headings.",
    "Rewritten as five plain lines.",
  ],
  [
    58,
    "openclaw",
    "the-move",
    "I moved to Rotterdam. The boxes are everywhere.",
    "Welcome to Rotterdam! Shall I list who needs your new address?",
    "Yes. My brother Sami lives in Rotterdam too. Sami works at Waterbus.",
    "Start with the bank, the vet and your employer.",
  ],
  [
    41,
    "codex",
    "tide-tables",
    "Can we cache the tide tables for a day?",
    "They change every six hours, so I would cache them for one.",
    "Agreed. We decided to cache tide tables for one hour.",
    "Done, with a test for the hour's end.",
  ],
  [
    26,
    "openclaw",
    "pottery",
    "I play the cello, but I want a quieter hobby. I love pottery.",
    "There is an evening class near the Delfshaven locks.",
    "My friend Lena teaches at Kade Studio. Lena lives in Rotterdam.",
    "Then ask Lena which glazes the studio fires.",
  ],
  [
    15,
    "claude-code",
    "offline-maps",
    "How large is the offline bundle for Zeeland?",
    "It is 212 MB, and most of that is depth contours.",
    "Simplify the contours below zoom 10.",
    "The bundle is now 88 MB.",
  ],
  [
    8,
    "openclaw",
    "birthday",
    "Ines works at Leie Library. Ines loves old sea charts.",
    "A framed chart of the Scheldt would make a fine birthday present.",
    "Perfect. I'm planning to take the train to Ghent next month.",
    "I will remind you to order the frame.",
  ],
  [
    4,
    "codex",
    "buoy-icons",
    "The buoy icons blur on small screens.",
    "They are bitmaps. I redrew them as vectors.",
    "I prefer flat icons with no shadows.",
    "The shadows are gone.",
  ],
  [
    1,
    "openclaw",
    "dinner",
    "Sami and Lena are coming for dinner. Lena is vegetarian.",
    "How about a mushroom pie with a rye crust? It has no walnuts.",
    "Lovely. I drink oat milk in my coffee.",
    "Oat milk is on the shopping list.",
  ],
];

/** Two pairs that go to review. */
export const DOUBTS = [
  "I live in Ghent",
  "Maybe I live in Porto",
  "I work at Kestrel Labs",
  "Maybe I work at Heron Press",
];

export function demoMessages(): object[] {
  return CONVERSATIONS.flatMap(([daysAgo, agent, thread, ...turns]) =>
    turns.map((text, at) => ({
      text,
      thread,
      agent,
      time: new Date(Date.now() - (24 * daysAgo + 2) * HOUR_MS + at * 60_000).toISOString(),
      ...(at % 2 ? { role: "assistant" } : { speaker: "Noor" }),
    })),
  );
}
