"""Extensions: how a knowledge repository changes an agent."""
