import { Command, Option } from 'commander';
import { description, version } from '../../package.json' with { type: 'json' };
import { readStartupSettings, STARTUP_FIELDS } from '../settings/startup.ts';
import { doctor } from './doctor.ts';
import { guests } from './guests.ts';
import { install } from './install.ts';
import { Setup } from './setup.ts';
import { start } from './start.ts';
import { Terminal } from './terminal.ts';
import { uninstall } from './uninstall.ts';

const terminal = new Terminal();
const program = new Command('claw-webui')
  .description(description)
  .version(version)
  .configureHelp({ showGlobalOptions: true });

const options = STARTUP_FIELDS.map(({ name, flag, description }) => {
  const option = new Option(`${flag} ${name === 'ALLOW_NO_SIGN_IN' ? '[true|false]' : '<value>'}`, description).env(
    name,
  );
  program.addOption(option);
  return { name, attribute: option.attributeName() };
});

function setup(): Setup {
  const values = program.opts<Record<string, string | true | undefined>>();
  const typed = Object.fromEntries(options.map(({ name, attribute }) => [name, values[attribute]?.toString()]));
  return new Setup(readStartupSettings(typed), terminal, process.env);
}

program
  .command('start', { isDefault: true })
  .description('Serve Open WebUI and the Gateway, installing the two functions if needed (the default)')
  // As the default, it is also given a mistyped command.
  .allowExcessArguments()
  .action((_options, { args: [unknown] }: Command) => {
    if (unknown === undefined) return start(setup());
    const names = program.commands.map((command) => command.name());
    throw new Error(`There is no command "${unknown}". The commands are: ${names.join(', ')}.`);
  });
program
  .command('doctor')
  .description('Check each link, and name the remedy for each fault')
  .action(async () => process.exit((await doctor(setup())) ? 0 : 1));
program
  .command('guests')
  .description('Create a confined agent for users who are not owners, and open the default model to them')
  .argument('[agent]', 'Create or confine this agent instead, for the valve USER_AGENTS')
  .option('--yes', 'Make the change without asking')
  .action((agent: string | undefined, { yes = false }: { yes?: boolean }) => guests(setup(), { agent, yes }));
program
  .command('install')
  .description('Install, update or restore the two functions and keep their valves, also while the server runs')
  .action(() => install(setup()));
program
  .command('uninstall')
  .description('Remove the functions, models and prompts that were added to Open WebUI, and no chat')
  .action(() => uninstall(setup()));

await program.parseAsync().catch((error: unknown) => {
  terminal.printError(error);
  process.exit(1);
});
