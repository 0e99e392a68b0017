import { type Scene, say } from '../scene.ts';

const guide = `*This demo's model is scripted, and slow here on purpose. Reload or close the tab, and the reply goes on. Press Stop, and the text so far stays.*

## Running a coffee cart

**1. Choose the pitch.** Count the people who pass at the hours you mean to open. A station exit at eight in the morning \
beats a pretty square at noon, and a spot where a queue can form without blocking anyone beats both.

**2. Keep the menu short.** Three or four drinks are enough. Each extra one adds stock that can spoil, and a moment of \
doubt for every person in the queue.

**3. Know the cost of a cup.** Add up the beans, the milk, the cup and the lid, then the card fee. Spread the pitch and \
the power over a quiet day's sales, never over your best day's.

**4. Set up in the same order.** Water first, then power, then the grinder. Pull a few shots while the machine warms, and \
adjust the grind before the first customer rather than in front of them.

**5. Plan for the rush.** Take the next order while the milk steams. Put lids and sugar a few steps away, so that people \
who have their drink move clear of those who are waiting.

**6. Write the day down.** Note the cups of each drink, the weather and what ran out. After a month the notes will tell \
you how much milk to bring better than any guess.

**7. Close properly.** Flush the machine, empty the waste tank and charge the card reader. Tomorrow starts early.`;

export const longAnswer: Scene = {
  title: ['Write a long guide', 'that outlasts a reload, until you stop it'],
  prompt: 'Write me a long guide to running a coffee cart.',
  calls: [[say(guide, 120)]],
};
